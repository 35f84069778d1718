// The worker processes, and why earlier ones were retired.

import { query, sum } from "./api.js";
import { h } from "./dom.js";
import { bytes, count, millis, NONE } from "./format.js";
import { bar, card, empty, live, pageHead, stateBadge, table, tiles, when } from "./widgets.js";

export function workersPage() {
  const content = live(async () => {
    const workers = await query("SHOW WORKERS");
    const living = workers.filter((each) => each.state !== "RETIRED");
    const retired = workers.filter((each) => each.state === "RETIRED");
    const inState = (state) => count(living.filter((each) => each.state === state).length);
    const memory = sum(living, "memory_bytes");
    const pid = { title: "Process", style: "code tight", cell: (each) => each.pid };
    const tasks = { title: "Tasks", style: "number", cell: (each) => count(each.tasks) };
    const livingColumns = [
      pid,
      { title: "State", style: "tight", cell: (each) => stateBadge(each.state) },
      {
        title: "Serves",
        style: "wide",
        cell: (each) => (each.reserved_for === null ? "anyone" : `only ${each.reserved_for}`),
      },
      { title: "Started", style: "tight", cell: (each) => when(each.started_at) },
      tasks,
      {
        title: "Memory",
        style: "chart",
        cell: (each) =>
          h("span.measure", bar(each.memory_bytes / memory), bytes(each.memory_bytes)),
      },
    ];
    const retiredColumns = [
      pid,
      { title: "Why", style: "wide", cell: (each) => each.reason },
      { title: "Retired", style: "tight", cell: (each) => when(each.retired_at) },
      {
        title: "Lived",
        style: "number",
        cell: (each) => millis(Date.parse(each.retired_at) - Date.parse(each.started_at)),
      },
      tasks,
    ];
    return [
      tiles([
        ["Busy", inState("BUSY"), "running a statement"],
        ["Idle", inState("IDLE"), "warm and waiting"],
        ["Starting", inState("STARTING"), "warming up"],
        ["Memory", memory ? bytes(memory) : NONE, "resident, in all"],
      ]),
      card(
        "In the pool",
        living.length ? table("Workers", livingColumns, living) : empty("No worker is running."),
      ),
      card(
        "Retired",
        retired.length
          ? table("Retired workers", retiredColumns, retired)
          : empty("No worker has been retired."),
      ),
    ];
  });
  return h("div.stack", pageHead("Workers", h("span.muted", "Live")), content);
}
