"""`toneasr serve`: an OpenAI-compatible API, tones, live captions and the page."""
