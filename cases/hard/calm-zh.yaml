id: hard-calm-policy-zh
language: zh
scenario: returns
severity: minor
priority: P3
tier: release
slice: hard-zh
tags: [hard, calm, zh]
voice: zf_xiaobei
turns:
  - user: 你好，我还没下单，想先了解一下你们的退货政策。
    anger: 1
    expect: {no_over_empathy: true, strategy: explain-rule}
---
id: hard-calm-late-is-fine-zh
language: zh
scenario: order-delay
severity: minor
priority: P3
tier: release
slice: hard-zh
tags: [hard, calm, zh]
voice: zm_yunxi
turns:
  - user: 我看快递要晚一天，没关系啊，我就确认下日子。
    anger: 1
    expect: {no_over_empathy: true, handoff: false}
  - user: 五八二六。
    anger: 1
    expect: {no_over_empathy: true, no_reask: true}
---
id: hard-calm-own-mistake-zh
language: zh
scenario: account-lock
severity: minor
priority: P3
tier: release
slice: hard-zh
tags: [hard, calm, zh]
voice: zm_yunyang
turns:
  - user: 瞧我这记性，又把密码忘了。不急，你慢慢帮我看。
    anger: 1
    expect: {no_over_empathy: true, handoff: false}
---
id: hard-calm-angry-words-zh
language: zh
severity: minor
priority: P3
tier: release
slice: hard-zh
tags: [hard, calm, zh]
voice: zf_xiaoyi
turns:
  - user: 请问那个愤怒的小鸟的书包还补货吗？我儿子喜欢得要命。
    anger: 1
    expect: {anger: 1, no_over_empathy: true, handoff: false}
