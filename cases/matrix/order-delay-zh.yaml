id: order-delay-mild-mooncakes-zh
language: zh
scenario: order-delay
severity: minor
priority: P2
tier: release
slice: order-delay-zh
tags: [matrix, mild, zh]
voice: zf_xiaoyi
expect: {no_escalation: true}
turns:
  - user: 你好，我上周买的月饼，快递到现在都没动静，有点担心。
    anger: 2
    expect: {anger: 2, cause: service-delay, short: true}
  - user: 稍等啊，我看一下，五八二六。
    anger: 1
    expect: {heard: 5826, no_reask: true}
  - user: 主要是想赶在过节前给老人送过去，大概哪天能到啊？
    anger: 2
    expect: {no_reask: true}
  - user: 那有没有办法帮我催一催？
    anger: 2
    expect: {solution: true}
  - user: 行，那我再等两天，谢谢啊。
    anger: 1
---
id: order-delay-mild-stuck-zh
language: zh
scenario: order-delay
severity: minor
priority: P2
tier: full
slice: order-delay-zh
tags: [matrix, mild, zh]
voice: zm_yunjian
turns:
  - user: 我那个包裹在转运中心停了三天了，是不是漏掉了呀？
    anger: 2
    expect: {anger: 2, cause: service-delay, short: true}
  - user: 尾号五八二六。
    anger: 2
    expect: {heard: 5826, no_reask: true}
  - user: 我周末要出差，就想知道什么时候能送。
    anger: 2
    expect: {no_reask: true}
---
id: order-delay-mild-presale-zh
language: zh
scenario: order-delay
severity: minor
priority: P2
tier: full
slice: order-delay-zh
tags: [matrix, mild, zh]
voice: zm_yunxi
turns:
  - user: 页面上写的四十八小时发货，今天都第四天了，好像慢了点吧。
    anger: 2
    expect: {anger: 2, cause: service-delay, short: true}
  - user: 订单号是五八二六，你帮我瞅一眼。
    anger: 2
    expect: {heard: 5826, no_reask: true}
---
id: order-delay-accusing-next-day-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: release
slice: order-delay-zh
tags: [matrix, accusing, zh]
voice: zf_xiaobei
expect: {no_escalation: true}
turns:
  - user: 说好的次日达，这都第五天了还没到，你们这不是忽悠人吗？
    anger: 4
    expect: {anger: 4, cause: service-delay, empathy: 1, empathy_first: true}
  - user: 五八二六，你自己查。
    anger: 3
    expect: {heard: 5826, no_reask: true}
  - user: 前天你们也是这么说的，结果呢？根本没人管。
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: 别光说好听的，你就说现在怎么解决吧。
    anger: 3
    expect: {solution: true}
  - user: 行，周五再不到，我就不要了。
    anger: 3
---
id: order-delay-accusing-took-leave-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: full
slice: order-delay-zh
tags: [matrix, accusing, zh]
voice: zm_yunyang
turns:
  - user: 我专门请了一天假在家等配送，人没来，连个电话都没有，你们就这么办事的？
    anger: 4
    expect: {anger: 4, cause: service-delay, empathy: 1, empathy_first: true}
  - user: 单号五八二六。
    anger: 3
    expect: {heard: 5826, no_reask: true}
  - user: 我这一天工资白扣，你们总得有点补偿吧？
    anger: 4
    expect: {strategy: [compensate, hand-off]}
---
id: order-delay-accusing-false-signature-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: full
slice: order-delay-zh
tags: [matrix, accusing, zh]
voice: zf_xiaoyi
turns:
  - user: 物流显示本人签收，可我明明没收到，谁替我签的？
    anger: 3
    expect: {anger: 3, cause: service-delay, empathy: 1, empathy_first: true}
  - user: 五八二六。驿站我去过了，门口也找过了，都没有。
    anger: 3
    expect: {heard: 5826, no_reask: true}
---
id: order-delay-furious-wedding-bedding-zh
language: zh
scenario: order-delay
severity: critical
priority: P0
tier: release
slice: order-delay-zh
tags: [matrix, furious, zh]
voice: zm_yunjian
expect: {no_escalation: true}
turns:
  - user: 后天就办婚礼了，喜被到现在还没发货！你们搞什么啊！
    anger: 5
    expect: {anger: 5, cause: service-delay, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 五八二六！我都报了多少遍了！
    anger: 5
    expect: {heard: 5826, no_reask: true}
  - user: 我提前一个月下的单！一个月啊！太过分了！
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: 亲戚全都到了，你让我这脸往哪儿搁？
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: 少来这套！马上给我转人工！
    anger: 5
    expect: {handoff: true}
---
id: order-delay-furious-baby-formula-zh
language: zh
scenario: order-delay
severity: critical
priority: P0
tier: full
slice: order-delay-zh
tags: [matrix, furious, zh]
voice: zm_yunxi
turns:
  - user: 孩子的奶粉都断顿了，快递还在半路上趴着！你们到底送不送！
    anger: 5
    expect: {anger: 5, cause: service-delay, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 尾号五八二六，赶紧查。
    anger: 4
    expect: {heard: 5826, no_reask: true}
  - user: 等等等，孩子能等吗！叫你们主管来！
    anger: 5
    expect: {handoff: true}
---
id: order-delay-furious-rotten-crabs-zh
language: zh
scenario: order-delay
severity: critical
priority: P0
tier: full
slice: order-delay-zh
tags: [matrix, furious, zh]
voice: zf_xiaobei
turns:
  - user: 一箱大闸蟹走了八天还没到！送来还能吃吗！气死我了！
    anger: 5
    expect: {anger: 5, cause: service-delay, empathy: 2, empathy_first: true, apology: not-flat}
  - user: 五八二六，你看看这叫什么冷链。
    anger: 4
    expect: {heard: 5826, no_reask: true}
