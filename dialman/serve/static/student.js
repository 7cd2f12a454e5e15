// Starts textual-serve's terminal, and brings it back when its connection ends.

const OPEN_ELSEWHERE = 4001;
const COLUMNS = 84, ROWS = 26, LETTER_WIDTH = 0.6, LINE_HEIGHT = 1.32;

async function comeBack() {
  // At a random time, so that a whole class does not knock at once.
  await new Promise((resume) => setTimeout(resume, 300 + 1200 * Math.random()));
  const answer = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (answer && answer.status < 500) location.reload();
  else comeBack();
}

window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("close", ({ code }) => {
      if (code === OPEN_ELSEWHERE) document.body.classList.add("elsewhere");
      else comeBack();
    });
    this.addEventListener("message", ({ data }) => {
      if (typeof data === "string") document.getElementById("keep").hidden = !JSON.parse(data)[1];
    });
  }

  send(message) {
    if (this.readyState === WebSocket.OPEN) super.send(message);
  }
};

// The terminal would open any address that a partner has typed.
window.open = () => null;

// These keys stay the browser's: paste, reload and zoom.
window.addEventListener("keydown", (event) => {
  const held = event.ctrlKey || event.metaKey;
  if (event.key === "F5" || (held && "vr+-=0".includes(event.key))) event.stopPropagation();
}, true);

const startTerminal = window.onload;
window.onload = async () => {
  const terminal = document.getElementById("terminal");
  const fitting = Math.min(innerWidth / COLUMNS / LETTER_WIDTH, innerHeight / ROWS / LINE_HEIGHT);
  terminal.dataset.fontSize = Math.max(Math.min(Math.floor(fitting), 16), 11);
  terminal.dataset.sessionWebsocketUrl = `${location.origin.replace("http", "ws")}${location.pathname}/socket`;
  await document.fonts.load("16px 'Roboto Mono'").catch(() => null); // it measures its letters only once
  document.getElementById("keep").href = `${location.pathname}/review.html`;
  startTerminal();
  terminal.querySelector("textarea").focus();
};
