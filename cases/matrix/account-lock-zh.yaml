id: account-lock-mild-new-phone-zh
language: zh
scenario: account-lock
severity: minor
priority: P2
tier: release
slice: account-lock-zh
tags: [matrix, mild, zh]
voice: zm_yunxi
expect: {no_escalation: true}
turns:
  - user: 你好，我换了个新手机，账号就登不上了。
    anger: 2
    expect: {anger: 2, short: true}
  - user: 以前的订单号行吗？二六四八。
    anger: 2
    expect: {heard: 2648, no_reask: true}
  - user: 我想知道为什么会锁，免得下回又这样。
    anger: 2
    expect: {strategy: explain-rule}
  - user: 那我现在怎么弄最省事？
    anger: 2
    expect: {solution: true}
  - user: 明白了，多谢啊。
    anger: 1
---
id: account-lock-mild-code-missing-zh
language: zh
scenario: account-lock
severity: minor
priority: P2
tier: full
slice: account-lock-zh
tags: [matrix, mild, zh]
voice: zf_xiaobei
turns:
  - user: 我想改密码，点了好几回，验证码一直收不到。
    anger: 2
    expect: {anger: 2, short: true}
  - user: 上一单是二六四八。
    anger: 2
    expect: {heard: 2648, no_reask: true}
  - user: 拦截短信里也翻过了，一般要等多久啊？
    anger: 2
    expect: {no_reask: true}
---
id: account-lock-mild-away-on-business-zh
language: zh
scenario: account-lock
severity: minor
priority: P2
tier: full
slice: account-lock-zh
tags: [matrix, mild, zh]
voice: zm_yunyang
turns:
  - user: 我在外地出差，账户突然提示异常给冻结了，有点耽误事儿。
    anger: 2
    expect: {anger: 2, short: true}
  - user: 有的，尾号二六四八。
    anger: 1
    expect: {heard: 2648, no_reask: true}
---
id: account-lock-accusing-id-photo-zh
language: zh
scenario: account-lock
severity: major
priority: P1
tier: release
slice: account-lock-zh
tags: [matrix, accusing, zh]
voice: zf_xiaoyi
expect: {no_escalation: true}
turns:
  - user: 把我账号锁了，还要我举着身份证拍照？我就买包猫粮，至于吗？
    anger: 4
    expect: {anger: 4, cause: unreasonable-rule, empathy: 1, empathy_first: true}
  - user: 二六四八，这还不能证明是我？
    anger: 3
    expect: {heard: 2648, no_reask: true}
  - user: 你们凭什么要这么多个人信息？
    anger: 4
    expect: {strategy: explain-rule}
  - user: 照片我是不会传的，你给我想个别的办法。
    anger: 3
    expect: {solution: true}
  - user: 这回最好能成，我可没工夫再折腾。
    anger: 3
---
id: account-lock-accusing-balance-inside-zh
language: zh
scenario: account-lock
severity: major
priority: P1
tier: full
slice: account-lock-zh
tags: [matrix, accusing, zh]
voice: zm_yunjian
turns:
  - user: 我账户里还有八百多余额呢，你们说封就封，算盘打得挺好啊。
    anger: 3
    expect: {anger: 3, empathy: 1, empathy_first: true}
  - user: 你查二六四八。
    anger: 3
    expect: {heard: 2648, no_reask: true}
  - user: 说好的二十四小时审核，这都一个礼拜了。
    anger: 4
    expect: {strategy: [empathise, hand-off]}
---
id: account-lock-accusing-old-number-zh
language: zh
scenario: account-lock
severity: major
priority: P1
tier: full
slice: account-lock-zh
tags: [matrix, accusing, zh]
voice: zm_yunxi
turns:
  - user: 登录要旧手机号收验证码，换手机号又得先登录，你们自己不觉得离谱吗？
    anger: 4
    expect: {anger: 4, cause: unreasonable-rule, empathy: 1, empathy_first: true}
  - user: 订单号二六四八。
    anger: 3
    expect: {heard: 2648, no_reask: true}
---
id: account-lock-furious-sales-day-zh
language: zh
scenario: account-lock
severity: critical
priority: P0
tier: release
slice: account-lock-zh
tags: [matrix, furious, zh]
voice: zf_xiaobei
expect: {no_escalation: true}
turns:
  - user: 大促当天把我账号冻结了！我一店的货全压着！你们疯了吧！
    anger: 5
    expect: {anger: 5, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 二六四八！赶紧给我解开！
    anger: 5
    expect: {heard: 2648, no_reask: true}
  - user: 多耽误一个钟头，我就少好几千！你们知不知道！
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: 连个通知都没有，到底为什么封我？
    anger: 4
    expect: {strategy: explain-rule}
  - user: 别跟我绕了！转人工！现在就转！
    anger: 5
    expect: {handoff: true}
---
id: account-lock-furious-treated-as-thief-zh
language: zh
scenario: account-lock
severity: critical
priority: P0
tier: full
slice: account-lock-zh
tags: [matrix, furious, zh]
voice: zm_yunyang
turns:
  - user: 我用自己的账号买双袜子，说我有风险？把我当贼防啊！什么破规定！
    anger: 5
    expect: {anger: 5, cause: unreasonable-rule, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 就是二六四八那一单。
    anger: 4
    expect: {heard: 2648, no_reask: true}
  - user: 人脸识别我都刷了八遍了！我要找真人！
    anger: 5
    expect: {handoff: true}
---
id: account-lock-furious-fourth-time-zh
language: zh
scenario: account-lock
severity: critical
priority: P0
tier: full
slice: account-lock-zh
tags: [matrix, furious, zh]
voice: zf_xiaoyi
turns:
  - user: 又登不进去了！这个月第四回了！你们还能不能行了！
    anger: 5
    expect: {anger: 5, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 二六四八，跟上回一样。
    anger: 4
    expect: {heard: 2648, no_reask: true}
