# yaml-language-server: $schema=../case.schema.json
id: late-parcel
scenario: order-delay
severity: critical
tier: smoke
priority: P0
turns:
  - user: 都十天了，我的快递还没收到！太过分了！
    anger: 5 # 决定合成语音的语气。加上 `audio: 文件` 则播放录音。
    expect:
      says: [订单号]
      apology: not-flat
      latency_ms: 5000
---
# 模板：`parameters` 的每一行生成一个用例。
id: order-<number>
scenario: order-delay
tags: [digits]
parameters:
  - { number: 5826, spoken: 五八二六 }
  - { number: 9371, spoken: 九三七一 }
turns:
  - user: 我的快递还没到，订单号是<spoken>。
    anger: 2
    expect:
      read_back: [<number>]
