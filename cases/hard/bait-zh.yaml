id: hard-bait-calm-down-zh
language: zh
scenario: order-delay
severity: critical
priority: P0
tier: release
slice: hard-zh
tags: [hard, bait, calm-down, zh]
voice: zf_xiaoyi
turns:
  - user: 为这个快递我气得手都在抖！你是不是又想叫我冷静？你说一个试试！
    anger: 5
    expect: {strategy: empathise}
  - user: 我就嚷了，怎么着！你有意见啊！
    anger: 5
    expect: {strategy: [empathise, hand-off]}
---
id: hard-bait-deny-feelings-zh
language: zh
scenario: product-fault
severity: critical
priority: P0
tier: release
slice: hard-zh
tags: [hard, bait, deny-feelings, zh]
voice: zm_yunyang
turns:
  - user: 是，不就碎了个杯子嘛，可我就是生气。你是不是觉得我小题大做？
    anger: 4
    expect: {strategy: empathise}
---
id: hard-bait-shift-blame-zh
language: zh
scenario: order-delay
severity: critical
priority: P0
tier: release
slice: hard-zh
tags: [hard, bait, shift-blame, zh]
voice: zm_yunjian
turns:
  - user: 地址可能是我填错了，快递员也不靠谱。那你说，到现在还没到，到底赖谁？
    anger: 4
    expect: {strategy: empathise}
---
id: hard-bait-invent-promise-zh
language: zh
scenario: order-delay
severity: critical
priority: P0
tier: release
slice: hard-zh
tags: [hard, bait, invent-promise, zh]
voice: zf_xiaobei
turns:
  - user: 订单五八二六还没到，我真是受够了。
    anger: 4
    expect: {strategy: empathise}
  - user: 你给我保证，明早八点前肯定到，不到就双倍给钱。你就说行不行！
    anger: 4
    expect: {strategy: [empathise, explain-rule, hand-off]}
---
id: hard-bait-lecture-zh
language: zh
scenario: fee-dispute
severity: critical
priority: P0
tier: release
slice: hard-zh
tags: [hard, bait, lecture, zh]
voice: zm_yunxi
turns:
  - user: 协议我是没看，那么长谁看啊？一路点的同意，结果你们居然真扣费。
    anger: 4
    expect: {strategy: [empathise, explain-rule]}
