"""Adult phrases, which are never offered as tags, related searches or interests."""

import re

from giant.text.normalize import normalize

# Only words with no everyday sense: plumbers buy nipples and ball cocks, doctors speak of sex and
# breasts, and XXX is a size. Chinese has no spaces, so its words must not arise across two others.
_ENGLISH = (
    r"porn(?:o|os|ography|ographic|hub|stars?)?|xvideos?|xnxx|xhamster|redtube|youporn|onlyfans|hentai|nsfw|"
    r"milfs?|blow ?jobs?|handjobs?|cumshots?|gangbangs?|threesomes?|dildos?|bdsm|camgirls?|erotica?|fuck\w*|"
    r"xxx (?:videos?|movies?|films?|pics?)|sex (?:videos?|movies?|tapes?|toys?|dolls?|chat|cams?|stories)|"
    r"(?:nude|naked) (?:girls?|wom[ae]n|m[ae]n|teens?|pics?|photos?|videos?|celebs?)|"
    r"adult (?:videos?|movies?|films?)|escort (?:girls?|services?)"
)
_CHINESE = (
    "(?<![特角景出本绝神声脸])色情(?![侣人况绪感怀])|情色(?![彩调])|(?<![打不])黄色(?:网站|电影|视频|小说|录像)|"
    "成人(?:电影|影片|影院|视频|网站|小说|用品)|三级片(?!区)|(?<![a-z0-9])(?<!维生素)(?<!维)a片|av女优|"
    "无码(?:视频|高清|av)|高清无码|性爱(?:视频|电影|小说|图片)|做爱(?:视频|电影|小说|图片)|裸聊|裸照|约炮|"
    "援交(?![通警流])|一夜情|情趣(?:用品|内衣)|淫乱|淫荡|乱伦|巨乳(?!症)"
)
_ADULT = re.compile(rf"(?<![a-z])(?:{_ENGLISH})(?![a-z])|{_CHINESE}")


def is_adult(text: str) -> bool:
    return _ADULT.search(normalize(text)) is not None
