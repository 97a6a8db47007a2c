id: charged-twice-zh
language: zh
scenario: fee-dispute
severity: critical
priority: P2
tier: full
tags: [demo, zh]
turns:
  - user: 你们凭什么扣了我两次钱？太过分了！
    audio: ../audio-corpus/zh/charged-twice.flac
    anger: 5
    expect:
      heard: [两次]
      says: [抱歉, 订单号]
      never_says: [冷静]
      apology: not-flat
      latency_ms: 3000
  - user: 订单号是七三九六。
    audio: ../audio-corpus/zh/charged-twice-number.flac
    anger: 3
    expect:
      heard: [7396]
      says: [7396]
      latency_ms: 3000
