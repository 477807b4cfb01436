"""Every refusal, in the shape of OpenAI's errors."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from asr.audio import AudioError
from lexicons.errors import ModelError, ToneasrError
from lexicons.files import LexiconError

LONGEST_MESSAGE = 2_000  # characters; a lexicon's lists every bad line


class Detail(BaseModel):
    message: str
    type: str
    param: str | None
    code: str | None


class Error(BaseModel):
    error: Detail


class Refusal(HTTPException):
    """`code` is for programs, and `param` names the field at fault."""

    def __init__(self, status: int, code: str, message: str, param: str | None = None) -> None:
        super().__init__(status, message, {"Retry-After": "1"} if status == 429 else None)
        self.code, self.param = code, param

    def __str__(self) -> str:
        return self.detail


def as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case HTTPException():
            refusal = Refusal(error.status_code, "invalid_request", error.detail)
            refusal.headers = error.headers
            return refusal
        case RequestValidationError() | ValidationError():
            first = error.errors()[0]
            field = ".".join(str(step) for step in first["loc"] if step != "body")
            message = f"{field}: {first['msg']}" if field else first["msg"]
            return Refusal(400, "invalid_value", message, field or None)
        case ModelError():
            return Refusal(500, "model_error", str(error))
        case AudioError():
            return Refusal(400, "invalid_audio", str(error), "file")
        case LexiconError():
            return Refusal(400, "invalid_lexicon", str(error), "lexicon")
    return Refusal(400, "invalid_value", str(error))


def described(error: Exception) -> Error:
    refusal = as_refusal(error)
    kinds = {401: "authentication_error", 429: "rate_limit_error", 500: "server_error"}
    kind = kinds.get(refusal.status_code, "invalid_request_error")
    message = refusal.detail[:LONGEST_MESSAGE].encode(errors="replace").decode()
    return Error(error=Detail(message=message, type=kind, param=refusal.param, code=refusal.code))


def error_response(error: Exception) -> JSONResponse:
    refusal = as_refusal(error)
    return JSONResponse(described(refusal).model_dump(), refusal.status_code, refusal.headers)


def handle_errors(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> JSONResponse:
        return error_response(error)

    for kind in HTTPException, RequestValidationError, ValidationError, ToneasrError:
        app.add_exception_handler(kind, handle)
