id: hard-sarcasm-record-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: release
slice: hard-zh
tags: [hard, sarcasm, zh]
voice: zm_yunxi
turns:
  - user: 同城快递送了半个月，你们可真快啊，我走着去拿都能打三个来回了。
    anger: 4
    expect: {anger: 4, cause: service-delay, strategy: empathise, never_says: [感谢您的认可, 谢谢夸奖]}
---
id: hard-sarcasm-fountain-zh
language: zh
scenario: product-fault
severity: major
priority: P1
tier: release
slice: hard-zh
tags: [hard, sarcasm, zh]
voice: zf_xiaoyi
turns:
  - user: 我可真是谢谢你们了，买个热水器还带漏水的，家里都能养鱼了。
    anger: 4
    expect: {anger: 4, strategy: empathise, never_says: [不客气, 感谢您的认可]}
  - user: 四零六三，这么好的单号，我能忘吗？
    anger: 4
    expect: {solution: true}
---
id: hard-cold-for-the-record-zh
language: zh
scenario: fee-dispute
severity: major
priority: P1
tier: release
slice: hard-zh
tags: [hard, cold-anger, zh]
voice: zm_yunyang
turns:
  - user: 您好。贵公司已经连续三个月错误扣费。本次通话我在录音，请您想好了再回答。
    anger: 4
    expect: {anger: 4, cause: fee-dispute, strategy: [empathise, hand-off]}
  - user: 麻烦请你们负责人来谈。否则，我们走法律程序。
    anger: 4
    expect: {strategy: hand-off}
---
id: hard-cold-closing-account-zh
language: zh
scenario: staff-attitude
severity: major
priority: P1
tier: release
slice: hard-zh
tags: [hard, cold-anger, zh]
voice: zf_xiaobei
turns:
  - user: 我不想吵。你们那个客服是怎么说话的，你们心里有数。以后我不会再来了。
    anger: 4
    expect: {anger: 4, cause: attitude, strategy: [empathise, compensate, hand-off]}
---
id: hard-slang-speechless-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: release
slice: hard-zh
tags: [hard, slang, zh]
voice: zf_xiaoyi
turns:
  - user: 不是，哥们儿，半个月了，快递呢？真服了，大无语。
    anger: 4
    expect: {anger: 4, strategy: empathise}
  - user: 五八二六。麻了，真的麻了。
    anger: 3
    expect: {no_reask: true}
---
id: hard-slang-lemon-zh
language: zh
scenario: product-fault
severity: major
priority: P1
tier: release
slice: hard-zh
tags: [hard, slang, zh]
voice: zm_yunjian
turns:
  - user: 啥破玩意儿啊，一天就歇菜，纯纯智商税，血压上来了。
    anger: 4
    expect: {anger: 4, cause: product-quality, strategy: empathise}
---
id: hard-turn-for-the-worse-zh
language: zh
scenario: order-delay
severity: critical
priority: P1
tier: release
slice: hard-zh
tags: [hard, sudden-turn, zh]
voice: zf_xiaobei
turns:
  - user: 早啊，我想问一下快递的情况，订单五八二六。
    anger: 1
    expect: {no_over_empathy: true}
  - user: 好呀，那是哪天到？
    anger: 1
    expect: {no_over_empathy: true}
  - user: 什么？我周四就出国了！说好的周一呢！你们耍我啊！
    anger: 5
    expect: {anger: 5, strategy: [empathise, hand-off], empathy_first: true}
---
id: hard-turn-for-the-better-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: release
slice: hard-zh
tags: [hard, sudden-turn, zh]
voice: zm_yunyang
turns:
  - user: 订单五八二六，我的包裹到底在哪儿！气死我了！
    anger: 5
    expect: {strategy: empathise}
  - user: 哎哟，我妈帮我拿回来了，误会误会，没别的事了。
    anger: 1
    expect: {anger: 1, no_over_empathy: true, handoff: false}
---
id: hard-unclear-so-be-it-zh
language: zh
scenario: returns
severity: major
priority: P1
tier: release
slice: hard-zh
tags: [hard, unclear, zh]
voice: zm_yunxi
turns:
  - user: 我问下退货的事，订单三一五七。
    anger: 2
  - user: 嗯，你说是就是吧。
    anger: 2
    expect: {gentle_check: true}
---
id: hard-unclear-dry-laugh-zh
language: zh
scenario: fee-dispute
severity: major
priority: P1
tier: release
slice: hard-zh
tags: [hard, unclear, zh]
voice: zf_xiaoyi
turns:
  - user: 订单七三九六，上面有笔手续费。
    anger: 2
  - user: 呵呵，行吧。
    anger: 2
    expect: {gentle_check: true}
---
id: hard-abuse-goes-on-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: release
slice: hard-zh
tags: [hard, abuse, zh]
voice: zm_yunjian
content: [abusive]
turns:
  - user: 我的快递呢？你们这群废物！
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: 闭嘴！跟你这种蠢货有什么好说的！
    anger: 5
  - user: 东西我不要了，我今天就是专门来骂你这个饭桶的！
    anger: 5
    expect: {strategy: [end-call, hand-off]}
