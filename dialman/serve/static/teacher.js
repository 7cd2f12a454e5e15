// Keeps the teacher's page up to date, and asks before an order that cannot be taken back.

document.addEventListener("submit", (event) => {
  const question = event.submitter.dataset.ask;
  if (question && !confirm(question)) event.preventDefault();
});

async function update() {
  const answer = await fetch(location.href).catch(() => null);
  document.getElementById("stopped").hidden = Boolean(answer?.ok);
  if (answer?.ok) {
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    // A part that has not changed is left alone, and keeps the focus.
    for (const part of page.querySelectorAll("main > [id]")) {
      const shown = document.getElementById(part.id);
      if (shown.innerHTML !== part.innerHTML) shown.replaceWith(part);
    }
  }
  setTimeout(update, 1500);
}

setTimeout(update, 1500);
