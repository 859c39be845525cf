"""Words that carry grammar rather than a topic. The lists are short, so that no subject is lost."""

_ENGLISH = """
a about above after again against all also although am among an and another any anyone anything are
aren't as at be because been before being below between both but by can can't cannot could couldn't
did didn't do does doesn't doing don't down during each either else etc even ever every few for from
further had hadn't has hasn't have haven't having he her here hers herself him himself his how
however i i'd i'll i'm i've if in inside into is isn't it its itself just let may me might more most
much must my myself neither no nor not now of off on once only onto or other our ours ourselves out
over own per same shall she should shouldn't since so some someone something still such than that
the their theirs them themselves then there these they they're they've this those though through to
too under unless until up upon us use used uses using very via vs was wasn't we we'll we're we've
were weren't what when where whether which while who whom whose why will with within without won't
would wouldn't yet you you'll you're you've your yours yourself
"""
_CHINESE = """
的 地 得 了 着 过 和 与 及 或 而 但 是 在 有 也 都 就 还 又 很 不 没 把 被 让 给 对 从 向 为 以 于
之 其 我 你 他 她 它 这 那 吗 呢 吧 啊 将 会 能 要 等 我们 你们 他们 她们 它们 咱们 自己 大家 这个
那个 这些 那些 这样 那样 这里 那里 这么 那么 这种 那种 什么 怎么 怎样 怎么样 如何 为何 为什么 哪些
哪里 哪个 多少 一个 一些 一种 一样 一直 一切 所有 每个 其他 其中 其实 因为 所以 因此 由于 但是
可是 不过 然而 虽然 尽管 如果 即使 只要 只有 无论 而且 并且 以及 或者 还是 还有 然后 于是 以后
以前 之后 之前 之间 已经 曾经 正在 仍然 依然 可以 可能 能够 应该 必须 没有 不是 就是 只是 也是
都是 是否 不能 不会 不要 对于 关于 为了 通过 根据 按照 除了 非常 十分 比较 更加 的话 而已 等等
"""

STOP_WORDS = {"en": frozenset(_ENGLISH.split()), "zh": frozenset(_CHINESE.split())}
