// The choice of language and theme, in the bar at the top. Each page has its own `showPage`.

/** @param {string} id @param {string} title @param {() => void} onclick @param {Child} content */
const tool = (id, title, onclick, content) => html("button.quiet", { type: "button", id, title, "aria-label": title, onclick }, content);

/** @param {...Child} content */
function showTopBar(...content) {
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  const tools = [tool("language", say("key.language"), switchLanguage, language === "en" ? "中文" : "English"), tool("theme", say("key.theme"), switchTheme, icon("theme"))];
  return fill(document.getElementById("top"), html("span.brand", "voicerig"), content, tools);
}

function switchLanguage() {
  const hadFocus = document.activeElement.id;
  remember("language", (language = language === "en" ? "zh" : "en"));
  showPage();
  document.getElementById(hadFocus)?.focus();
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  remember("theme", (style.colorScheme = isDark ? "light" : "dark"));
}

document.documentElement.style.colorScheme = recall("theme", "");
