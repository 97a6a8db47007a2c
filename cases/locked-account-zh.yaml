# These turns have no recording, so their text is synthesised.
id: locked-account-zh
language: zh
scenario: account-lock
severity: major
priority: P2
tier: full
tags: [demo, zh]
turns:
  - user: 我的密码又不能用了，太过分了！
    anger: 4
    expect:
      heard: [密码]
      says: [抱歉, 订单号]
      apology: not-flat
      latency_ms: 3000
  - user: 那就先这样吧，再见。
    anger: 2
    expect:
      says: [再见]
