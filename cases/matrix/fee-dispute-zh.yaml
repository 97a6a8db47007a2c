id: fee-dispute-mild-packing-fee-zh
language: zh
scenario: fee-dispute
severity: minor
priority: P2
tier: release
slice: fee-dispute-zh
tags: [matrix, mild, zh]
voice: zf_xiaobei
expect: {no_escalation: true}
turns:
  - user: 你好，我看账单里多了六块钱服务费，之前好像没有吧。
    anger: 2
    expect: {anger: 2, cause: fee-dispute, short: true}
  - user: 七三九六。
    anger: 1
    expect: {heard: 7396, no_reask: true}
  - user: 哦，那为什么这次要收呢？
    anger: 2
    expect: {strategy: explain-rule}
  - user: 钱倒是不多，就是觉得有点冤，能处理一下吗？
    anger: 2
    expect: {solution: true}
  - user: 好嘞，那没别的事了。
    anger: 1
---
id: fee-dispute-mild-discount-missed-zh
language: zh
scenario: fee-dispute
severity: minor
priority: P2
tier: full
slice: fee-dispute-zh
tags: [matrix, mild, zh]
voice: zm_yunyang
turns:
  - user: 我凑了满三百减四十，付完才发现没减，是不是多收了？
    anger: 2
    expect: {anger: 2, cause: fee-dispute, short: true}
  - user: 昨晚下的单，尾号七三九六。
    anger: 2
    expect: {heard: 7396, no_reask: true}
  - user: 那大概什么时候有结果？
    anger: 1
    expect: {no_reask: true}
---
id: fee-dispute-mild-two-messages-zh
language: zh
scenario: fee-dispute
severity: minor
priority: P2
tier: full
slice: fee-dispute-zh
tags: [matrix, mild, zh]
voice: zf_xiaoyi
turns:
  - user: 我就买了一样东西，银行却发来两条扣款短信，你帮我核对一下呗。
    anger: 2
    expect: {anger: 2, cause: fee-dispute, short: true}
  - user: 订单号七三九六。
    anger: 2
    expect: {heard: 7396, no_reask: true}
---
id: fee-dispute-accusing-auto-renewal-zh
language: zh
scenario: fee-dispute
severity: major
priority: P1
tier: release
slice: fee-dispute-zh
tags: [matrix, accusing, zh]
voice: zm_yunjian
expect: {no_escalation: true}
turns:
  - user: 我三月份就把自动续费关了，你们还月月扣，是觉得我不看账单是吧？
    anger: 4
    expect: {anger: 4, cause: fee-dispute, empathy: 1, empathy_first: true}
  - user: 最近这笔是七三九六。
    anger: 3
    expect: {heard: 7396, no_reask: true}
  - user: 关闭成功的截图我都留着呢，明明就是你们的问题。
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: 前前后后五个月，你们打算怎么处理？
    anger: 3
    expect: {solution: true}
  - user: 我可盯着呢，下个月别再让我看见。
    anger: 3
---
id: fee-dispute-accusing-loyal-customer-price-zh
language: zh
scenario: fee-dispute
severity: major
priority: P1
tier: full
slice: fee-dispute-zh
tags: [matrix, accusing, zh]
voice: zm_yunxi
turns:
  - user: 同一样东西，我朋友买八十九，到我这儿就多收二十，专坑老顾客啊？
    anger: 3
    expect: {anger: 3, cause: fee-dispute, empathy: 1, empathy_first: true}
  - user: 七三九六，你对比一下。
    anger: 3
    expect: {heard: 7396, no_reask: true}
  - user: 你倒是说说，为什么一个人一个价？
    anger: 4
    expect: {strategy: explain-rule}
---
id: fee-dispute-accusing-late-fee-zh
language: zh
scenario: fee-dispute
severity: major
priority: P1
tier: full
slice: fee-dispute-zh
tags: [matrix, accusing, zh]
voice: zf_xiaobei
turns:
  - user: 是你们系统崩了我才没付上，现在反过来收我手续费，讲不讲道理？
    anger: 4
    expect: {anger: 4, cause: fee-dispute, empathy: 1, empathy_first: true}
  - user: 尾号七三九六，我有录屏。
    anger: 3
    expect: {heard: 7396, no_reask: true}
---
id: fee-dispute-furious-mortgage-missed-zh
language: zh
scenario: fee-dispute
severity: critical
priority: P0
tier: release
slice: fee-dispute-zh
tags: [matrix, furious, zh]
voice: zm_yunyang
expect: {no_escalation: true}
turns:
  - user: 一笔订单扣了我三回！害得我房贷都没还上！你们抢钱啊！
    anger: 5
    expect: {anger: 5, cause: fee-dispute, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 七三九六！快点！
    anger: 5
    expect: {heard: 7396, no_reask: true}
  - user: 我征信要是出了问题，你们担得起吗！
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: 银行的罚息谁出？这个损失你们必须赔偿。
    anger: 4
    expect: {strategy: [compensate, hand-off]}
  - user: 我不跟机器废话！给我找个活人来！
    anger: 5
    expect: {handoff: true}
---
id: fee-dispute-furious-fathers-phone-zh
language: zh
scenario: fee-dispute
severity: critical
priority: P0
tier: full
slice: fee-dispute-zh
tags: [matrix, furious, zh]
voice: zf_xiaoyi
turns:
  - user: 我爸七十多了，啥都不懂，你们偷偷扣了他一年会员费！缺不缺德啊！
    anger: 5
    expect: {anger: 5, cause: fee-dispute, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 他手机上写的是七三九六。
    anger: 4
    expect: {heard: 7396, no_reask: true}
  - user: 连老人的钱都骗！把你们经理叫来！
    anger: 5
    expect: {handoff: true}
---
id: fee-dispute-furious-one-yuan-trial-zh
language: zh
scenario: fee-dispute
severity: critical
priority: P0
tier: full
slice: fee-dispute-zh
tags: [matrix, furious, zh]
voice: zm_yunjian
turns:
  - user: 说是一块钱试用，转头就扣我两百九十八！太离谱了！
    anger: 5
    expect: {anger: 5, cause: fee-dispute, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 七三九六！一分都不能少，给我查清楚！
    anger: 5
    expect: {heard: 7396, no_reask: true}
