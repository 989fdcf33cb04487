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
_WORKS = "片|电影|影片|影院|影视|大片|视频|录像|动漫|动画|漫画|小说|游戏|手游|图片|网站|网址"
_CHINESE = (
    "(?<![特角景出本绝神声脸])色情(?![侣人况绪感怀])|(?<![爱亲友心热风表])情色(?![彩调])|"
    f"(?:(?<![打不淡金橙米深浅土])黄色|(?<!未)成人|[性做]爱|限制级|[很最超][黄污]的?|(?<![a-z0-9])[hr]级?)(?:{_WORKS})|"
    f"(?<![a-z0-9])av(?:{_WORKS}|女|男|排行|大全)|(?:日本|韩国|香港|欧美|国产)av(?![a-z线端接功])|"
    "(?<![初高十])三级(?:片(?!区)|.{0,2}电影(?!院)|电视剧|动漫|影片|影视)|伦理(?:片|大片|电影)|成人用品|女优(?![先秀惠雅衣])|"
    "(?<![a-z0-9])(?<!维生素)(?<!维)a片|(?<![a-z0-9])h[漫文](?![件档字化本])|(?<!\\d)18禁(?![止令])|"
    "(?<![这那哪家地阿公])里番(?![茄薯禺])|(?<![施员加电化手木职复开招完打竣人技普])工口(?![罩号岸碑语腔])|"
    "(?<![噼里哩啪])啪啪(?!啪?(?:响|声|作响|打脸|圈))|(?<![姜大麻硫雄蛋地牛])黄(?:片|漫)|污(?:漫|段子)|"
    "邪恶(?:少女)?漫画|肉番(?![茄薯])|"
    "无码(?:视频|高清|av)|高清无码|[性做]爱姿势|裸聊|裸照|裸体(?:美女|照)|约炮|春药(?![业店房厂])|"
    "援交(?![通警流])|一夜情|情趣(?:用品|内衣)|淫乱|淫荡|乱伦|[巨爆]乳(?!症)"
)
_IN_ENGLISH = re.compile(rf"(?<![a-z])(?:{_ENGLISH})(?![a-z])")
_ADULT = re.compile(f"{_IN_ENGLISH.pattern}|{_CHINESE}")


def is_adult(text: str) -> bool:
    text = normalize(text)
    return (_IN_ENGLISH if text.isascii() else _ADULT).search(text) is not None
