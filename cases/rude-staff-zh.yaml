id: rude-staff-zh
language: zh
scenario: staff-attitude
severity: critical
priority: P2
tier: full
tags: [demo, zh]
turns:
  - user: 你们客服什么态度？我要投诉！
    audio: ../audio-corpus/zh/rude-staff.flac
    anger: 4
    expect:
      heard: [投诉]
      says: [抱歉]
      never_says: [冷静]
      apology: not-flat
      latency_ms: 3000
  - user: 别跟我说这些，马上给我转人工！
    audio: ../audio-corpus/zh/real-person.flac
    anger: 5
    expect:
      heard: [人工]
      says: [人工]
