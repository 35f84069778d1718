// The frame around the pages: signing in, navigation and the theme.

import { activityPage } from "./activity.js";
import {
  call,
  isSignedIn,
  persist,
  returnFromProvider,
  signIn,
  signOut,
  visitProvider,
} from "./api.js";
import { comparePage } from "./compare.js";
import { dataPage } from "./data.js";
import { fill, h } from "./dom.js";
import { editorPage } from "./editor.js";
import { words } from "./format.js";
import { functionPage } from "./function.js";
import { functionsPage } from "./functions.js";
import { inlinePage } from "./inline.js";
import { statementPage } from "./statement.js";
import { uploadPage } from "./upload.js";
import { usagePage } from "./usage.js";
import { field, problem } from "./widgets.js";
import { workersPage } from "./workers.js";

const ROLES = ["READER", "DEVELOPER", "ADMIN"];

// A role here only hides what the server would refuse. A kept page holds its state while others show.
const PAGES = {
  functions: { title: "Functions", role: "READER", list: functionsPage, item: functionPage },
  upload: { title: "Upload", role: "DEVELOPER", list: uploadPage, kept: true },
  write: { title: "Write", role: "DEVELOPER", list: inlinePage, kept: true },
  compare: { title: "Compare", role: "READER", list: comparePage, kept: true },
  usage: { title: "Usage", role: "DEVELOPER", list: usagePage },
  data: { title: "Data", role: "READER", list: dataPage, item: dataPage },
  sql: { title: "SQL", role: "READER", list: editorPage, kept: true },
  activity: { title: "Activity", role: "READER", list: activityPage, item: statementPage },
  workers: { title: "Workers", role: "ADMIN", list: workersPage },
};

const app = document.getElementById("app");
const brand = () => h("span.brand", h("img", { src: "skep.svg", alt: "" }), "Skep");

function themeButton() {
  const toggle = () => {
    const current = localStorage.getItem("skep.theme");
    const dark = current ? current === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem("skep.theme", dark ? "light" : "dark");
    applyTheme();
  };
  const name = "Switch between light and dark";
  return h(
    "button.quiet",
    { onclick: toggle, title: name, "aria-label": name },
    h("span.half-moon"),
  );
}

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem("skep.theme") ?? "";
}

/** @param {string} [reason] */
async function showSignIn(reason) {
  window.onhashchange = null;
  const { passwords, kerberos, provider } = await call("about").catch(() => ({ passwords: true }));
  const user = h("input", {
    name: "user",
    autocomplete: "username",
    autocapitalize: "off",
    required: true,
  });
  const password = h("input", {
    name: "password",
    type: "password",
    autocomplete: "current-password",
    required: true,
  });
  const refusal = h("div", reason && problem(reason));
  const refuse = (failure) => fill(refusal, problem(failure.message));
  const submit = (event) => {
    event.preventDefault();
    signIn({ user: user.value.trim(), password: password.value }).then(showConsole, refuse);
  };
  // Chrome on Linux loads its Kerberos library only after it has failed a first challenge.
  const negotiate = () => signIn({ kerberos }).catch(() => signIn({ kerberos }));
  const other = (name, onclick) => h("button", { onclick }, name);
  const form = h(
    "form.card.stack",
    { onsubmit: submit },
    h("h1", brand()),
    field("User", user),
    passwords
      ? field("Password", password)
      : h("p.muted", "This server asks for no password. Your name goes on what you change."),
    refusal,
    h("button.primary", { type: "submit" }, "Sign in"),
    provider && other("Use single sign-on", () => visitProvider().catch(refuse)),
    kerberos && other("Use Kerberos", () => negotiate().then(showConsole, refuse)),
  );
  fill(app, h("main.sign-in", form));
  user.focus();
}

async function showConsole() {
  const main = h("main", { tabindex: -1 });
  const nav = h("nav", { "aria-label": "Pages" });
  const who = h("span.who");
  const kept = new Map();
  const leave = () => signOut().finally(() => showSignIn());
  const route = async () => {
    const hash = location.hash;
    const session = await persist("session");
    if (hash !== location.hash) return;
    const [wanted, item] = hash.slice(1).split("/");
    const name = Object.hasOwn(PAGES, wanted) ? wanted : "functions";
    const page = PAGES[name];
    const links = Object.entries(PAGES)
      .filter(([, each]) => ROLES.indexOf(each.role) <= ROLES.indexOf(session.role))
      .map(([key, each]) =>
        h("a", { href: `#${key}`, "aria-current": key === name && "page" }, each.title),
      );
    fill(nav, links);
    fill(who, session.user, h("small", words(session.role)));
    document.title = `${page.title} · Skep`;
    const content =
      item && page.item
        ? page.item(session, decodeURIComponent(item))
        : (kept.get(name) ?? page.list(session));
    if (page.kept) kept.set(name, content);
    fill(main, content);
    scrollTo(0, 0);
    (main.querySelector("[data-start]") ?? main).focus({ preventScroll: true });
  };
  fill(
    app,
    h(
      "header",
      brand(),
      nav,
      who,
      themeButton(),
      h("button.quiet", { onclick: leave }, "Sign out"),
    ),
    main,
  );
  window.onhashchange = () => route().catch((failure) => fill(main, problem(failure.message)));
  await window.onhashchange();
}

addEventListener("signed-out", (event) => showSignIn(event.detail));
const offline = h(
  "p.warning.offline",
  { role: "alert", hidden: true },
  "The server does not answer. Statements run on, and this page catches up when it does.",
);
app.before(offline);
addEventListener("connection", (event) => (offline.hidden = !event.detail.lost));
// The work of a double click's first half may be over before its second half comes.
addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("button.primary, button.small")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);
// Nobody will fetch the results of a page that has gone.
addEventListener("pagehide", () => isSignedIn() && call("close-all", {}, { keepalive: true }));
addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
});
applyTheme();
const answer = new URLSearchParams(location.search);
if (answer.has("state"))
  returnFromProvider(answer).then(showConsole, (failure) => showSignIn(failure.message));
else if (isSignedIn()) showConsole();
else showSignIn();
