// What reviewers made of the verdicts: false passes, false failures, and where they differ among themselves.

function reviewPart() {
  const review = DATA.review;
  if (!review) return null;
  const count = (key, { count, of }) => tile(say(`review.${key}`), [whole(count), html("small", ` / ${whole(of)}`)], say(`review.${key}_among`));
  const disputed = review.calls.filter((call) => call.disputes.length > 0);
  disputed.sort((a, b) => b.disputes.includes("false_pass") - a.disputes.includes("false_pass"));
  const disputeCells = ({ recording, verdict, disputes, marks }) => [
    html("span.keyed", sign(verdict), html("a", { href: callsAddress({ call: recording }) }, callTitle(CALL_BY_RECORDING.get(recording)))),
    html("div.chips", disputes.map(disputeChip)),
    marks.map(opinion),
  ];
  const pairCells = ({ reviewers, agreed, kappa, is_low }) => [
    reviewers.join(" · "),
    figure(`${whole(agreed.count)} / ${whole(agreed.of)}`),
    figure(decimal(kappa, 2)),
    is_low ? badge("inconclusive", say("review.low")) : !isKnown(kappa) && html("span.dim", say("review.no_kappa")),
  ];
  return section(
    "review",
    card(
      null,
      html("div.tiles", ["false_passes", "false_failures", "disagreements"].map((key) => count(key, review[key]))),
      disputed.length > 0 && table(headings("call", "finding", "reviewers"), disputed, disputeCells, 8),
      review.outdated > 0 && note(say("review.outdated", { count: review.outdated })),
    ),
    review.pairs.length > 0 && card(say("review.agreement"), table([...headings("reviewers", "agreed", "kappa"), ""], review.pairs, pairCells)),
  );
}

/** @param {string} dispute */
const disputeChip = (dispute) => chip(nameOf("review", dispute), dispute === "false_pass" ? "fail" : "inconclusive");

/** @param {{reviewer: string, verdict: string, note: string}} mark */
const opinion = ({ reviewer, verdict, note }) =>
  html("div.term", sign(verdict), html("span", say("review.says", { reviewer, verdict: nameOf("outcome", verdict) }), note && html("span.dim", ` ${note}`)));
