"""Words that name nothing: function words, and words of asking and listing. All are normalised.

Negations are left out, and so are words that are as often nouns ("can", "may", "top", "会").
"""

FUNCTION_WORDS = frozenset(
    """
    & a about after all also am an and any are as at be because been before being between but by could did do
    does doing during each for from had has have having he her him his i if in into is it its me more most my
    of on onto or other our per she should so some such than that the their them then there these they this
    those through to very via vs was we were with within would you your
    的 地 得 之 了 着 过 吗 么 呢 吧 啊 呀 啦 嘛 哦 是 有 在 和 与 及 以及 或 或者 还是 跟 对 对于 关于 有关
    把 被 给 从 向 为 于 以 而 也 都 还 就 又 才 很 太 最 比较 非常 我 你 他 她 它 我们 你们 他们 这 那 这个
    那个 这些 那些 这样 那样 一个 一些 一下 些 个 等 可以 能 要 该 应该 需要 到底 究竟
    """.split()
)

ASKING_WORDS = frozenset(
    """
    how what what's whats when where which who who's whom whose why please
    best example examples find give list lists
    什么 啥 什么样 为什么 为何 为啥 怎么 怎样 怎么样 如何 咋 咋样 怎么办 咋办 怎么回事 咋回事 哪 哪个 哪些
    哪里 哪儿 哪种 哪家 哪款 哪几种 那几种 谁 多少 多久 几 是否 是不是 有没有 能不能 可不可以 能否 请问 求
    求助 有哪些 是什么 有什么 大全 排行 排行榜 排名 十大 榜单 推荐 盘点 汇总 合集 全集 一览 一览表 列表 查询
    介绍
    """.split()
)

STOP_WORDS = FUNCTION_WORDS | ASKING_WORDS
