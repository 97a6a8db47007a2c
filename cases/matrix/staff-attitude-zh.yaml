id: staff-attitude-mild-a-bit-short-zh
language: zh
scenario: staff-attitude
severity: minor
priority: P2
tier: release
slice: staff-attitude-zh
tags: [matrix, mild, zh]
voice: zf_xiaoyi
expect: {no_escalation: true}
turns:
  - user: 也不是什么大事，就是上午那个客服说话有点不耐烦。
    anger: 2
    expect: {anger: 2, cause: attitude, short: true}
  - user: 当时问的是八二七五这单。
    anger: 1
    expect: {heard: 8275, no_reask: true}
  - user: 我多问了一句，他就叹气，弄得我挺不好意思的。
    anger: 2
    expect: {no_reask: true}
  - user: 这个能帮我反映一下吗？
    anger: 2
    expect: {solution: true}
  - user: 谢谢啊，提醒一下就行，别罚人家。
    anger: 1
---
id: staff-attitude-mild-chat-closed-zh
language: zh
scenario: staff-attitude
severity: minor
priority: P2
tier: full
slice: staff-attitude-zh
tags: [matrix, mild, zh]
voice: zm_yunjian
turns:
  - user: 刚才我字还没打完，在线客服就把对话关了，这态度不太好吧。
    anger: 2
    expect: {anger: 2, cause: attitude, short: true}
  - user: 八二七五。
    anger: 2
    expect: {heard: 8275, no_reask: true}
  - user: 那我什么时候能收到回复？
    anger: 1
    expect: {no_reask: true}
---
id: staff-attitude-mild-driver-grumbled-zh
language: zh
scenario: staff-attitude
severity: minor
priority: P2
tier: full
slice: staff-attitude-zh
tags: [matrix, mild, zh]
voice: zm_yunxi
turns:
  - user: 提个小意见啊，今天送货的师傅态度一般，一直嘟囔楼层高。
    anger: 2
    expect: {anger: 2, cause: attitude, short: true}
  - user: 尾号是八二七五。
    anger: 1
    expect: {heard: 8275, no_reask: true}
---
id: staff-attitude-accusing-talked-over-zh
language: zh
scenario: staff-attitude
severity: major
priority: P1
tier: release
slice: staff-attitude-zh
tags: [matrix, accusing, zh]
voice: zf_xiaobei
expect: {no_escalation: true}
turns:
  - user: 你们那个客服，我说一句她顶一句，最后还怪我听不懂，什么态度？
    anger: 4
    expect: {anger: 4, cause: attitude, empathy: 1, empathy_first: true}
  - user: 八二七五，通话都有录音的吧。
    anger: 3
    expect: {heard: 8275, no_reask: true}
  - user: 这可不是头一回了，你们到底培训过没有？
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: 我就想知道，这事你们准备怎么处理。
    anger: 3
    expect: {solution: true}
  - user: 处理完了给我回个话，别又没下文。
    anger: 3
---
id: staff-attitude-accusing-mocked-accent-zh
language: zh
scenario: staff-attitude
severity: major
priority: P1
tier: full
slice: staff-attitude-zh
tags: [matrix, accusing, zh]
voice: zm_yunyang
turns:
  - user: 我普通话是不标准，可你们客服阴阳怪气地学我说话，这也太不像话了。
    anger: 4
    expect: {anger: 4, cause: attitude, empathy: 1, empathy_first: true}
  - user: 订单是八二七五。
    anger: 3
    expect: {heard: 8275, no_reask: true}
  - user: 这事跟你说没用，我要跟你们主管反映。
    anger: 4
    expect: {handoff: true}
---
id: staff-attitude-accusing-left-on-hold-zh
language: zh
scenario: staff-attitude
severity: major
priority: P1
tier: full
slice: staff-attitude-zh
tags: [matrix, accusing, zh]
voice: zf_xiaoyi
turns:
  - user: 让我稍等，一等就是半个钟头，然后直接把电话挂了，你们就这么对顾客的？
    anger: 3
    expect: {anger: 3, cause: attitude, empathy: 1, empathy_first: true}
  - user: 八二七五，他连单号都没问过我。
    anger: 3
    expect: {heard: 8275, no_reask: true}
---
id: staff-attitude-furious-mother-in-tears-zh
language: zh
scenario: staff-attitude
severity: critical
priority: P0
tier: release
slice: staff-attitude-zh
tags: [matrix, furious, zh]
voice: zm_yunjian
expect: {no_escalation: true}
turns:
  - user: 你们的人上门居然骂人！我妈八十岁了，被他吼得直哭！太过分了！
    anger: 5
    expect: {anger: 5, cause: attitude, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 八二七五。
    anger: 4
    expect: {heard: 8275, no_reask: true}
  - user: 老太太血压都上来了！出了事谁负责！
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: 光道歉有什么用！这个人你们到底怎么处理！
    anger: 5
    expect: {solution: true}
  - user: 让你们经理接电话！今天不给说法我不挂！
    anger: 5
    expect: {handoff: true}
---
id: staff-attitude-furious-called-a-cheat-zh
language: zh
scenario: staff-attitude
severity: critical
priority: P0
tier: full
slice: staff-attitude-zh
tags: [matrix, furious, zh]
voice: zm_yunxi
turns:
  - user: 你们客服骂我穷，说我想占便宜！我活这么大没受过这种气！
    anger: 5
    expect: {anger: 5, cause: attitude, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 八二七五！你们自己去听录音！
    anger: 5
    expect: {heard: 8275, no_reask: true}
  - user: 我要正式投诉，给我转你们主管。
    anger: 4
    expect: {handoff: true}
---
id: staff-attitude-furious-hung-up-three-times-zh
language: zh
scenario: staff-attitude
severity: critical
priority: P0
tier: full
slice: staff-attitude-zh
tags: [matrix, furious, zh]
voice: zf_xiaobei
turns:
  - user: 打三回，挂我电话三回！你们是大爷还是客服啊！岂有此理！
    anger: 5
    expect: {anger: 5, cause: attitude, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 八二七五，你要是也敢挂，我就去网上曝光。
    anger: 4
    expect: {heard: 8275, no_reask: true}
