id: product-fault-mild-left-earbud-zh
language: zh
scenario: product-fault
severity: minor
priority: P2
tier: release
slice: product-fault-zh
tags: [matrix, mild, zh]
voice: zm_yunjian
expect: {no_escalation: true}
turns:
  - user: 你好，我买的耳机左边好像坏了，右边倒是好的。
    anger: 2
    expect: {anger: 2, cause: product-quality, short: true}
  - user: 我找找啊，四零六三。
    anger: 1
    expect: {heard: 4063, no_reask: true}
  - user: 才用了两个来月，还挺可惜的。
    anger: 2
    expect: {no_reask: true}
  - user: 这种情况你们一般怎么处理？
    anger: 2
    expect: {solution: true}
  - user: 可以，那就麻烦你了。
    anger: 1
---
id: product-fault-mild-chipped-bowl-zh
language: zh
scenario: product-fault
severity: minor
priority: P2
tier: full
slice: product-fault-zh
tags: [matrix, mild, zh]
voice: zm_yunxi
turns:
  - user: 那套碗收到了，挺好看的，就是有一个裂了。
    anger: 2
    expect: {anger: 2, cause: product-quality, short: true}
  - user: 单号四零六三。
    anger: 2
    expect: {heard: 4063, no_reask: true}
  - user: 要是补一个的话，得等多久？
    anger: 1
    expect: {no_reask: true}
---
id: product-fault-mild-humidifier-zh
language: zh
scenario: product-fault
severity: minor
priority: P2
tier: full
slice: product-fault-zh
tags: [matrix, mild, zh]
voice: zf_xiaobei
turns:
  - user: 新买的加湿器底下有点漏水，不知道是不是正常的。
    anger: 2
    expect: {anger: 2, cause: product-quality, short: true}
  - user: 订单尾号是四零六三。
    anger: 2
    expect: {heard: 4063, no_reask: true}
---
id: product-fault-accusing-second-cooker-zh
language: zh
scenario: product-fault
severity: major
priority: P1
tier: release
slice: product-fault-zh
tags: [matrix, accusing, zh]
voice: zm_yunyang
expect: {no_escalation: true}
turns:
  - user: 电饭锅换了一台又坏了，还是同一个毛病，你们出厂到底检不检查？
    anger: 4
    expect: {anger: 4, cause: product-quality, empathy: 1, empathy_first: true}
  - user: 四零六三。
    anger: 3
    expect: {heard: 4063, no_reask: true}
  - user: 上回你们拍着胸脯说没问题，这不是糊弄人吗？
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: 我不想再来回寄了，还有什么别的方案？
    anger: 3
    expect: {solution: true}
  - user: 那我就再信你们一回。
    anger: 3
---
id: product-fault-accusing-down-jacket-zh
language: zh
scenario: product-fault
severity: major
priority: P1
tier: full
slice: product-fault-zh
tags: [matrix, accusing, zh]
voice: zf_xiaoyi
turns:
  - user: 一千多的羽绒服，穿两天就到处跑毛，这质量你们也好意思卖？
    anger: 3
    expect: {anger: 3, cause: product-quality, empathy: 1, empathy_first: true}
  - user: 订单是四零六三。
    anger: 3
    expect: {heard: 4063, no_reask: true}
  - user: 我里头那件黑毛衣全毁了，你们不该给点补偿吗？
    anger: 4
    expect: {strategy: [compensate, hand-off]}
---
id: product-fault-accusing-refurbished-zh
language: zh
scenario: product-fault
severity: major
priority: P1
tier: full
slice: product-fault-zh
tags: [matrix, accusing, zh]
voice: zm_yunjian
turns:
  - user: 说是全新的平板，屏幕是坏的，里面居然还有别人的照片，拿翻新机蒙我呢？
    anger: 4
    expect: {anger: 4, cause: product-quality, empathy: 1, empathy_first: true}
  - user: 四零六三，开箱视频我拍了。
    anger: 3
    expect: {heard: 4063, no_reask: true}
---
id: product-fault-furious-flooded-floor-zh
language: zh
scenario: product-fault
severity: critical
priority: P0
tier: release
slice: product-fault-zh
tags: [matrix, furious, zh]
voice: zm_yunxi
expect: {no_escalation: true}
turns:
  - user: 你们的洗衣机漏水，把我家全泡了！楼下都找上门了！才买一个礼拜！
    anger: 5
    expect: {anger: 5, cause: product-quality, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 四零六三！我现在还站在水里呢！
    anger: 5
    expect: {heard: 4063, no_reask: true}
  - user: 新铺的木地板全鼓起来了！气死我了！
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: 这个损失你们必须赔偿！一分都别想赖！
    anger: 5
    expect: {strategy: [compensate, hand-off]}
  - user: 别念稿子了！叫你们领导来！
    anger: 5
    expect: {handoff: true}
---
id: product-fault-furious-smoking-charger-zh
language: zh
scenario: product-fault
severity: critical
priority: P0
tier: full
slice: product-fault-zh
tags: [matrix, furious, zh]
voice: zf_xiaobei
turns:
  - user: 充电宝在孩子床头冒烟了！差点着火！你们卖的什么玩意儿！
    anger: 5
    expect: {anger: 5, cause: product-quality, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 四零六三，已经拔了，扔阳台上了。
    anger: 4
    expect: {heard: 4063, no_reask: true}
  - user: 这种东西你们还在卖！我要找你们负责人！
    anger: 5
    expect: {handoff: true}
---
id: product-fault-furious-air-conditioner-zh
language: zh
scenario: product-fault
severity: critical
priority: P0
tier: full
slice: product-fault-zh
tags: [matrix, furious, zh]
voice: zm_yunyang
turns:
  - user: 三十九度的天，新空调不制冷！一家老小热得睡不着！什么垃圾！
    anger: 5
    expect: {anger: 5, cause: product-quality, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 四零六三。别问我插没插电。
    anger: 4
    expect: {heard: 4063, no_reask: true}
