id: broken-kettle-zh
language: zh
scenario: product-fault
severity: major
priority: P2
tier: full
tags: [demo, zh]
turns:
  - user: 这个水壶刚用一天就坏了，质量太差了！
    audio: ../audio-corpus/zh/broken-kettle.flac
    anger: 4
    expect:
      heard: [坏了]
      says: [抱歉, 订单号]
      apology: not-flat
      latency_ms: 3000
  - user: 订单号是四零六三。
    audio: ../audio-corpus/zh/broken-kettle-number.flac
    anger: 3
    expect:
      heard: [4063]
      says: [4063]
      latency_ms: 3000
