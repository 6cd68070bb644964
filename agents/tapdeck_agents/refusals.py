"""Tells from a server's words why it refused a request, since no two servers share their error codes."""

from __future__ import annotations

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


UNKNOWN_OPTION = _any_of("unsupported|not support|unknown|unrecogni|not permitted|deprecated|不支持")
TOO_MANY_TOKENS = _any_of(r"max_\w*tokens|context.(?:length|size|window)|max_model_len|too long")
FILTERED = _any_of(
    "content.?(?:filter|policy|management)|data.?inspection|(?<!case.)(?<!in)sensitive|inappropriate|moderation",
    "prohibited|safety|blocklist|敏感|不安全|违规",
)
NO_SUCH_MODEL = _any_of(
    r"(?:model|deployment).{0,120}(?:not exist|not.?found|no longer|decommission|retired|withdrawn)",
    r"model.{0,120}(?:deprecated|discontinued|shut ?down|end of (?:its )?life)",
    r"(?:no such|unknown|invalid|not a valid) model|no endpoints found for|模型.{0,40}(?:不存在|下线|下架)",
)
_PICTURES = _any_of("image|picture|multi.?modal|图片|图像")
_HOW_MANY = _any_of(
    "at most|too many|more than|only|single|multiple|exceed|max|limit|up to|数量|最多|过多|超过"
)


def may_be_the_pictures(status: int, text: str) -> bool:
    """Some servers give no cause, so any bad request is worth a try with fewer. Others answer 500."""
    if status in (400, 413, 422):
        return True
    return status in (200, 500) and bool(_PICTURES.search(text) and _HOW_MANY.search(text))
