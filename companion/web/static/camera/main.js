// The page that makes a phone the camera. Its QR code opens it over plain HTTP, so that it can explain the warning
// that comes with HTTPS before the browser shows it.

import { keepAwake } from "../core/awake.js";
import { h, update } from "../core/dom.js";
import { cameraChoice, film, filming, oneAtATime, openCamera, video } from "./filming.js";
import { t, useLanguage } from "../core/words.js";

let about = null, isInvitationUsed = false;

const card = (title, ...content) => h("section", { class: "card", "data-key": title }, h("h2", {}, title), content);
const trouble = (words) => words && h("p", { class: "advice", role: "alert" }, words);

function certificateCard() {
  const secure = Object.assign(new URL(location.href), { protocol: "https:", port: about.https_port });
  return card(t("Make this phone the camera"),
    h("p", {}, t("Your browser will now warn you that the connection is not private. That is because the referee runs on your own computer, and has signed its own certificate. The pictures go only there.")),
    h("ul", { class: "changes" },
      h("li", {}, t("iPhone: tap Show Details, then “visit this website”.")),
      h("li", {}, t("Android: tap Advanced, then Proceed."))),
    h("a", { class: "file primary", href: secure.href }, t("Go on to the warning")));
}

const begin = oneAtATime(async () => {
  if (!(await openCamera())) return;
  if (!about.is_camera) {
    const answer = await fetch("start", { method: "POST" }).catch(() => null);
    isInvitationUsed = !answer?.ok;
    if (isInvitationUsed) return video.srcObject.getVideoTracks()[0].stop(), render();
    history.replaceState(null, "", `/${(await answer.json()).key}/camera/`); // so that a reload goes on filming
    about.is_camera = true;
  }
  film(location.pathname);
});

function startCard() {
  return card(t("Make this phone the camera"),
    h("p", {}, t("Allow the camera when the browser asks. Then put the phone on a shelf or a lamp, so that it looks down on the whole table.")),
    trouble(filming.trouble),
    h("button", { class: "primary", onclick: begin }, t("Start the camera")));
}

function filmingCard() {
  const state = { unreachable: t("The referee cannot be reached. Is this phone on its Wi-Fi? It goes on by itself."), interrupted: t("The camera has stopped. Tap the screen if it does not come back.") }[filming.state];
  return card(t("This phone is the camera"),
    trouble(filming.trouble ?? state),
    h("p", { role: "status" }, filming.mayPreview ? t("Aim it so that the whole table is in the picture.") : t("There is no preview while a roll may be lying under the cups. To aim, choose “Aim the camera” on the game’s page.")),
    h("p", { class: "note" }, t("Leave this page open, and plug the phone in. The game is played on the computer or on another phone.")),
    cameraChoice());
}

function content() {
  if (filming.state === "replaced") return card(t("This phone is no longer the camera"), h("p", {}, t("Another device has taken over. To change that, scan the code on the host's screen again.")));
  if (isInvitationUsed || !about) return card(t("Make this phone the camera"), trouble(t("That did not work. Scan the code on the host's screen again.")));
  if (!isSecureContext) return certificateCard();
  return filming.state === "off" ? startCard() : filmingCard();
}

async function render() {
  await useLanguage(filming.language ?? about?.language ?? "en").catch(() => {});
  update(document.getElementById("page"), h("header", {}, h("h1", {}, "Bluff Companion")), h("main", {}, content()));
  video.className = filming.mayPreview ? "preview" : "unseen";
  keepAwake(!["off", "replaced"].includes(filming.state));
}

filming.onChange = render;
about = await fetch("about").then((answer) => answer.json()).catch(() => null);
await render();
if (about?.is_camera && isSecureContext) begin();
