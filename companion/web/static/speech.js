// Speaks each verdict once, on the phones that want it.

let isWanted = false;
let lastMoment = null;
try { isWanted = localStorage.getItem("speech") === "1"; } catch { /* storage is switched off */ }

export const canSpeak = "speechSynthesis" in window;
export const speaks = () => isWanted;

export function setSpeaking(on) {
  isWanted = on;
  try { localStorage.setItem("speech", on ? "1" : "0"); } catch { /* it then lasts until a reload */ }
  if (on) speechSynthesis.speak(new SpeechSynthesisUtterance("")); // iOS allows speech only after one made by a tap
}

export function speakVerdict({ phase, verdict, language }) {
  const isNew = phase === "verdict" && lastMoment === "reveal";
  lastMoment = phase;
  if (!isNew || !isWanted || !canSpeak) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(verdict.speech), { lang: language }));
}
