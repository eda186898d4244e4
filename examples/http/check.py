"""Ask belay serve before opening a URL: python3 check.py URL [SECONDS_TO_WAIT]."""

import http.client
import json
import os
import sys
import urllib.request


class RefusedError(Exception):
    """The URL must not be opened. The text is for the model."""


def check(url: str, wait_seconds: float = 0) -> str:
    """Return the URL to open, or raise RefusedError."""
    request = urllib.request.Request(
        os.environ["BELAY_SERVER"].rstrip("/") + "/v1/check",
        data=json.dumps({"url": url, "wait_seconds": wait_seconds}).encode(),
        headers={
            "Authorization": "Bearer " + os.environ["BELAY_AGENT_TOKEN"],
            "Content-Type": "application/json",
        },
    )
    try:
        with urllib.request.urlopen(request, timeout=wait_seconds + 30) as response:
            decision = json.load(response)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise RefusedError(f"Belay could not check this URL: {error}") from error
    if decision["outcome"] != "allow":
        raise RefusedError(decision["message"])
    return str(decision["url"])


if __name__ == "__main__":
    try:
        print("Open", check(sys.argv[1], *map(float, sys.argv[2:])))
    except RefusedError as refusal:
        sys.exit(str(refusal))
