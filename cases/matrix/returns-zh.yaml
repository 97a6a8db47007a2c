id: returns-mild-sweater-zh
language: zh
scenario: returns
severity: minor
priority: P2
tier: release
slice: returns-zh
tags: [matrix, mild, zh]
voice: zm_yunyang
expect: {no_escalation: true}
turns:
  - user: 你好，我买的毛衣小了一号想退货，可是申请老提交不上去。
    anger: 2
    expect: {anger: 2, short: true}
  - user: 好的，三一五七。
    anger: 1
    expect: {heard: 3157, no_reask: true}
  - user: 我看上面说运费要我自己出，这是为什么呀？
    anger: 2
    expect: {strategy: explain-rule}
  - user: 我白天都上班，不太方便去寄，有别的办法吗？
    anger: 2
    expect: {solution: true}
  - user: 那挺好，就这么办吧。
    anger: 1
---
id: returns-mild-wrong-colour-zh
language: zh
scenario: returns
severity: minor
priority: P2
tier: full
slice: returns-zh
tags: [matrix, mild, zh]
voice: zf_xiaoyi
turns:
  - user: 我拍的是米白色，寄来的是灰的，得麻烦你们换货了。
    anger: 2
    expect: {anger: 2, short: true}
  - user: 单号是三一五七。
    anger: 2
    expect: {heard: 3157, no_reask: true}
  - user: 换一次一般要多久啊？
    anger: 1
    expect: {no_reask: true}
---
id: returns-mild-no-word-yet-zh
language: zh
scenario: returns
severity: minor
priority: P2
tier: full
slice: returns-zh
tags: [matrix, mild, zh]
voice: zm_yunjian
turns:
  - user: 我退货的东西寄回去一个多礼拜了，一直显示待处理。
    anger: 2
    expect: {anger: 2, cause: service-delay, short: true}
  - user: 嗯，尾号三一五七那单。
    anger: 2
    expect: {heard: 3157, no_reask: true}
---
id: returns-accusing-seven-days-zh
language: zh
scenario: returns
severity: major
priority: P1
tier: release
slice: returns-zh
tags: [matrix, accusing, zh]
voice: zm_yunxi
expect: {no_escalation: true}
turns:
  - user: 写着七天无理由，我第六天申请退货，你们拖到第八天说超时，这不是坑人吗？
    anger: 4
    expect: {anger: 4, cause: unreasonable-rule, empathy: 1, empathy_first: true}
  - user: 三一五七，申请时间你们后台看得到。
    anger: 3
    expect: {heard: 3157, no_reask: true}
  - user: 你给我解释解释，这是哪条规定？
    anger: 4
    expect: {strategy: explain-rule}
  - user: 我在你们家买了五六年东西，真是寒心。
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: 反正这东西我不留，你给个方案吧。
    anger: 3
    expect: {solution: true}
---
id: returns-accusing-opened-box-zh
language: zh
scenario: returns
severity: major
priority: P1
tier: full
slice: returns-zh
tags: [matrix, accusing, zh]
voice: zf_xiaobei
turns:
  - user: 拆了包装就不让退？我不拆开，怎么知道合不合适？
    anger: 3
    expect: {anger: 3, cause: unreasonable-rule, empathy: 1, empathy_first: true}
  - user: 订单三一五七。
    anger: 3
    expect: {heard: 3157, no_reask: true}
  - user: 买的时候一个字没提，这到底是谁定的规矩？
    anger: 4
    expect: {strategy: explain-rule}
---
id: returns-accusing-coupon-instead-zh
language: zh
scenario: returns
severity: major
priority: P1
tier: full
slice: returns-zh
tags: [matrix, accusing, zh]
voice: zm_yunyang
turns:
  - user: 我退货，你们给我退一堆积分，我当初付的可是真金白银，哪有这样的？
    anger: 4
    expect: {anger: 4, cause: unreasonable-rule, empathy: 1, empathy_first: true}
  - user: 你查吧，三一五七。
    anger: 3
    expect: {heard: 3157, no_reask: true}
---
id: returns-furious-lost-in-warehouse-zh
language: zh
scenario: returns
severity: critical
priority: P0
tier: release
slice: returns-zh
tags: [matrix, furious, zh]
voice: zf_xiaoyi
expect: {no_escalation: true}
turns:
  - user: 退货寄回去一个月了，现在跟我说仓库没见着？底单还在我手上呢！骗子吧你们！
    anger: 5
    expect: {anger: 5, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 三一五七，这回给我记清楚了。
    anger: 4
    expect: {heard: 3157, no_reask: true}
  - user: 东西没了，钱也没了！合着我白送你们一千多！
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: 每次都换个说法，来回踢皮球！我受够了！
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: 找个能管事的来！不然我现在就打消协电话！
    anger: 5
    expect: {handoff: true}
---
id: returns-furious-tag-still-on-zh
language: zh
scenario: returns
severity: critical
priority: P0
tier: full
slice: returns-zh
tags: [matrix, furious, zh]
voice: zm_yunjian
turns:
  - user: 吊牌都没剪，你们居然说影响二次销售不给退！这不是欺负人吗！
    anger: 5
    expect: {anger: 5, cause: unreasonable-rule, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 三一五七！我试都只试了一下！
    anger: 5
    expect: {heard: 3157, no_reask: true}
  - user: 我不跟你说了，让你们负责人给我接电话。
    anger: 4
    expect: {handoff: true}
---
id: returns-furious-sale-item-zh
language: zh
scenario: returns
severity: critical
priority: P0
tier: full
slice: returns-zh
tags: [matrix, furious, zh]
voice: zm_yunxi
turns:
  - user: 特价商品不让退？这就是霸王条款！谁给你们的权力！
    anger: 5
    expect: {anger: 5, cause: unreasonable-rule, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 单号三一五七，你看看下单的时候写了没有。
    anger: 4
    expect: {heard: 3157, no_reask: true}
