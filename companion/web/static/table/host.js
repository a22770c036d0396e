// The host's choice of the device that is the camera.

import { h } from "../core/dom.js";
import { cameraChoice, film, filming, oneAtATime, openCamera, stopFilming } from "../camera/filming.js";
import { request } from "../core/link.js";
import { code, links } from "./links.js";
import { button, card, note } from "../widgets/parts.js";
import { page, set } from "../core/state.js";
import { t } from "../core/words.js";

const KEY = "camera key"; // kept for this tab alone, so that a reload goes on filming and a second tab does not

export const needsACamera = ({ has_camera }) => Boolean(links.camera) && !has_camera;

export async function goOnFilming() {
  if (links.camera && sessionStorage.getItem(KEY) && (await openCamera())) film(`/${sessionStorage.getItem(KEY)}/camera/`);
}

filming.onChange = () => {
  if (filming.state === "replaced") sessionStorage.removeItem(KEY);
  page.render();
};

const useWebcam = oneAtATime(async () => {
  if (!(await openCamera())) return;
  const answer = await request("host/camera", { method: "POST" });
  if (!answer) return stopFilming();
  sessionStorage.setItem(KEY, (await answer.json()).key);
  film(`/${sessionStorage.getItem(KEY)}/camera/`);
});

export function cameraSourceCard(view) {
  if (!links.camera) return null;
  const isWebcam = !["off", "replaced"].includes(filming.state), showsCode = page.local.shownCode === "camera";
  const fault = view.faults.find(({ part }) => part === "camera");
  const state = fault?.detail ?? (isWebcam ? t("This computer's webcam is the camera. Keep this page in view.") : t("A phone is the camera."));
  return card("camera source", !fault ? t("Which device films") : view.game ? fault.title : t("Choose the camera"),
    h("p", { role: "status" }, state[0].toUpperCase() + state.slice(1)),
    fault && view.game && note(t("Meanwhile you can enter bids and counts on this page.")),
    filming.trouble && h("p", { class: "advice", role: "alert" }, filming.trouble),
    h("div", { class: "answers" },
      button(t("Use a phone"), () => set({ shownCode: !showsCode && "camera" }), { "aria-pressed": showsCode }),
      !isWebcam && isSecureContext && button(t("Use this computer's webcam"), useWebcam)),
    showsCode && [
      code(view.join, "host/camera.svg", links.camera, t("QR code for the camera")),
      note(t("Scan this with the phone that is to film the table. It must be on the same Wi-Fi. If it cannot connect, allow Python in this computer's firewall."))],
    isWebcam && cameraChoice());
}
