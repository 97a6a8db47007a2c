// What a listening test shows so far. `listen/findings.rs` describes the data.

function findingsView({ raters, between_raters, team, floor, conclusion, left_out }) {
  const counted = ({ count, of }) => (of > 0 ? `${whole(count)} / ${whole(of)}` : UNKNOWN);
  const agreement = ({ agreed, kappa }) => figure(counted(agreed), isKnown(kappa) && html("span.dim", ` κ ${decimal(kappa, 2)}`));
  const withRig = ({ name, pairs, order, order_interval: interval, flat }) => [
    name,
    figure(isKnown(pairs) && whole(pairs)),
    figure(counted(order), interval && html("span.dim", ` (${say("range", { low: percent(interval.low), high: percent(interval.high) })})`)),
    agreement(flat),
  ];
  const rows = [...raters, ...(raters.length > 1 ? [{ name: html("b", say("listen.majority")), ...team }] : [])];
  const between = ({ raters: names, accepted, preferred }) => [names.join(" · "), agreement(accepted), agreement(preferred)];
  return [
    notice(floor ? "pass" : "inconclusive", spoken(conclusion)),
    rows.length > 0 && card(say("listen.with_rig"), table(headings("rater", "pairs", "same_order", "same_flat"), rows, withRig)),
    between_raters.length > 0 && card(say("listen.between"), table(headings("raters", "same_accepted", "same_preferred"), between_raters, between)),
    rows.length > 0 && note(say("listen.key")),
    left_out > 0 && note(say("listen.left_out", { count: left_out })),
  ];
}
