// The page's frame: which view shows, and in which language.

import "./class.js";
import "./practise.js";
import "./transcribe.js";
import { byId } from "./parts.js";
import { applyWording, switchLanguage } from "./wording.js";

function showView() {
  const links = [...document.querySelectorAll("nav a")];
  const chosen = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === chosen ? "page" : null;
    byId(`${link.hash.slice(1)}-view`).hidden = link !== chosen;
  }
}

window.addEventListener("hashchange", showView);
byId("switch-language").addEventListener("click", switchLanguage);
applyWording();
showView();
