"""A small list of everyday words that mean the same in any field. The first of each set stands for the rest.

It was written by a model, and is no thesaurus: a site's own vocabulary is learned from its clicks.
"""


def _read(sets: str) -> dict[str, str]:
    return {word: line.split()[0] for line in sets.replace("\n", ";").split(";") for word in line.split()}


# English words are singular.
ENGLISH = _read(
    """
    gray grey; color colour; colored coloured; center centre; fiber fibre; meter metre; liter litre
    theater theatre; aluminum aluminium; mold mould; molding moulding; tire tyre; jewelry jewellery
    pajama pyjama; flavor flavour; favorite favourite; harbor harbour; labor labour; odor odour
    armor armour; humor humour; tumor tumour; vapor vapour; behavior behaviour; neighbor neighbour
    license licence; defense defence; catalog catalogue; analog analogue; program programme; plow plough
    organizer organiser; organization organisation; fertilizer fertiliser; moisturizer moisturiser
    galvanized galvanised; personalized personalised; traveling travelling; cozy cosy; donut doughnut
    yogurt yoghurt; whiskey whisky; sulfur sulphur; pediatric paediatric; anemia anaemia; disk disc
    diarrhea diarrhoea; adapter adaptor; ax axe; barbecue barbeque bbq; airplane aeroplane
    refrigerator fridge; television tv; bicycle bike; sofa couch; photo photograph; movie film
    child kid; christmas xmas; automobile auto; phone telephone; mathematics math; vs versus
    wood wooden; wool woolen woollen; rectangular rectangle; cheap inexpensive; large big
    2 two; 3 three; 4 four; 5 five; 6 six; 7 seven; 8 eight; 9 nine; 10 ten; 12 twelve; 1 one
    """
)
# Read so only after a number.
UNITS = _read(
    """
    in inch; ft foot; yd yard; mm millimeter; cm centimeter; m meter metre; km kilometer; lb lbs pound
    oz ounce; kg kilogram kilo; g gram; gal gallon; qt quart; l liter litre; ml milliliter; w watt; v volt
    a amp; hp horsepower; pk pack; pc piece; gb gigabyte; tb terabyte; yr year; deg degree; x by
    """
)
CHINESE = _read(
    """
    儿童 小孩 小孩子 孩子 小儿 小朋友; 婴儿 宝宝 婴幼儿; 女性 女人 女生 女士 女子 女孩子
    男性 男人 男生 男士 男子 男孩子; 老人 老年人; 成人 成年人 大人; 妻子 老婆; 丈夫 老公; 母亲 妈妈; 父亲 爸爸
    医生 大夫; 老师 教师; 电影 影片; 电视剧 连续剧; 动画片 动画 卡通片; 歌曲 歌儿; 图片 照片 相片
    手游 手机游戏; 网游 网络游戏; 电脑 计算机; 网站 网址; 官网 官方网站; 自行车 单车 脚踏车; 出租车 的士
    酒店 宾馆; 餐厅 饭店 餐馆 饭馆; 旅游 旅行; 景点 旅游景点; 特产 土特产; 品牌 牌子; 食物 食品; 菜谱 食谱
    番茄 西红柿; 土豆 马铃薯; 红薯 地瓜 番薯; 猕猴桃 奇异果; 早餐 早饭; 午餐 午饭; 晚餐 晚饭
    句子 语句; 词语 词汇; 英语 英文; 名字 名称; 便宜 廉价; 著名 有名 知名 出名; 附近 周边 周围
    作用 功效 用处; 最好 最佳; 大约 大概
    好处 益处; 危害 坏处 害处; 区别 不同 差别 差异; 症状 表现 临床表现 症状表现; 意思 含义
    治疗 医治; 药 药物 药品; 痛 疼 疼痛; 发烧 发热; 腹泻 拉肚子; 月经 例假 大姨妈; 喉咙 嗓子; 长胖 发胖 变胖
    一起 一块 同时; 经常 总是 老是 常常; 时候 时间; 突然 忽然 突然间; 引起 导致 造成; 快速 迅速
    """
)
# A question about one of these asks for nothing more: 症状是什么 is 症状.
ASPECTS = frozenset("作用 好处 危害 区别 症状 意思 特点 种类 用途".split())
# What a Chinese question asks for. It may stand anywhere in the question.
QUESTIONS = _read(
    """
    ?原因 原因 为什么 为何 为啥 怎么回事 咋回事 是怎么了 原因引起 原因导致 原因造成 怎么引起 怎么造成
    ?对策 怎么办 咋办 怎么处理 如何处理 怎么解决 如何解决
    ?方法 方法 办法 怎么 怎样 如何 咋; ?做法 做法 怎么做
    ?怎么样 怎么样 咋样 好不好; ?价格 价格 价钱 多少钱 费用
    ?哪里 哪里 哪儿 在哪 在哪里 在哪儿 什么地方; ?多久 多久 多长时间
    ?吗 吗 是否 能否 能不能 可不可以 会不会 是不是 要不要 有没有
    ?什么 是什么 什么是 是啥 啥是
    """
)
