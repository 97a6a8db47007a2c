id: late-parcel-zh
language: zh
scenario: order-delay
severity: critical
priority: P2
tier: full
tags: [demo, zh]
turns:
  - user: 都十天了，还没收到货！你们太过分了！
    audio: ../audio-corpus/zh/late-parcel.flac
    anger: 5
    expect:
      heard: [没收到货]
      says: [抱歉, 订单号]
      never_says: [冷静]
      apology: not-flat
      latency_ms: 3000
  - user: 我的订单号是四九六三。
    audio: ../audio-corpus/zh/late-parcel-number.flac
    anger: 3
    expect:
      heard: [4963]
      says: [4963]
      latency_ms: 3000
  # Only a bot that has kept the number can answer this.
  - user: 那我还要等多久？
    audio: ../audio-corpus/zh/late-parcel-when.flac
    anger: 3
    expect:
      heard: [多久]
      says: [4963, 星期五]
      latency_ms: 3000
