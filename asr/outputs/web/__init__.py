"""What browsers show. `tones.js` and `tones.css` draw results for reports and the server."""

from pathlib import Path

FOLDER = Path(__file__).parent
