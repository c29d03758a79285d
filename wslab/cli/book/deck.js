// Lays a notebook's cells out on slides. Only the browser knows how much fits on one.

const SHORT = 170; // In pixels, the height of a short paragraph, which stays with the output after it.
const slides = document.querySelector(".slides");
const back = document.querySelector(".back");
let heading; // That of the current section.
let body; // The last slide, below its heading.
let evidence; // The result that the coming text discusses.

const isFull = () => body.scrollHeight > body.clientHeight;
const fits = () => !isFull() && body.scrollWidth <= body.clientWidth;
const label = (block) => block.querySelector(":scope > strong")?.textContent ?? "";

// Goes on to an empty slide.
function turn() {
  if (body?.children.length === 0) body.parentNode.remove();
  const slide = slides.appendChild(document.createElement("section"));
  if (heading) slide.append(heading.cloneNode(true));
  body = slide.appendChild(document.createElement("div"));
  body.className = "body";
}

function shrink() {
  body.style.zoom = "";
  for (let percent = 98; !fits() && percent > 0; percent -= 2) body.style.zoom = `${percent}%`;
}

// Adds blocks that belong together: on this slide, or else on the next, shrunk if they must be.
function place(...blocks) {
  body.append(...blocks);
  if (isFull() && body.firstChild !== blocks[0]) {
    turn();
    body.append(...blocks);
  }
  if (evidence && body.firstChild === blocks[0]) {
    body.prepend(evidence.cloneNode(true));
    if (isFull()) body.firstChild.remove();
  }
  shrink();
}

// A paragraph in bold after the title is its subtitle.
function addTitle(title, blocks) {
  heading = null;
  turn();
  body.parentNode.className = "title";
  place(title, ...blocks.splice(0, blocks[0] && label(blocks[0]) === blocks[0].textContent ? 1 : 0));
  document.title = back.textContent = title.textContent;
  heading = Object.assign(document.createElement("h2"), { textContent: title.textContent });
  turn();
}

// The last result stays on show above the paragraph after it, and above what was found.
function addText(text, isBeforeCode) {
  const isNavigation = (block) => block.querySelector("a") && /^←|→$/.test(block.textContent);
  const blocks = [...text.children].filter((block) => !isNavigation(block));
  for (const block of blocks) {
    block.classList.toggle("question", /^Predict\b/.test(label(block)));
    block.classList.toggle("finding", /^(We|They) found/.test(label(block)));
  }
  const hasFinding = () => blocks.some((block) => block.matches(".finding"));
  if (isBeforeCode && blocks.length === 1 && !hasFinding()) evidence = null; // It leads on.
  turn();
  while (blocks.length) {
    const block = blocks.shift();
    if (block.matches("h1, h2, h3")) evidence = null;
    if (block.matches(".finding") && body.querySelector(".question")) turn();
    if (block.matches("h1")) addTitle(block, blocks);
    else if (block.matches("h2, h3")) {
      heading = block;
      turn();
    } else place(block, ...blocks.splice(0, block.textContent.endsWith(":") ? 1 : 0));
    if (!hasFinding()) evidence = null;
  }
}

// A result has no code if it is a picture, a table after long code, or short of room.
function addCode(cell) {
  cell.querySelectorAll(".prompt, .output_stderr").forEach((noise) => noise.remove());
  const [code, result] = [".input", ".output"].map((part) => cell.querySelector(part));
  if (!code && !result) return;
  const lines = code?.textContent.trim().split("\n") ?? [];
  code?.style.setProperty("--columns", Math.max(...lines.map((line) => line.length)));
  const lead = [...body.children].reduce((height, block) => height + block.offsetHeight, 0);
  if (lead > SHORT || body.querySelector(".question, .finding, .input, .output")) turn();
  const isBare = result?.querySelector(lines.length > 4 ? "img, table" : "img");
  evidence = null;
  place(...[isBare ? null : code, result].filter(Boolean));
  if (result && body.style.zoom) {
    code?.remove();
    shrink();
  }
  evidence = result;
}

addEventListener("load", async () => {
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  for (const link of document.querySelectorAll("#cells a[href]:not([href*='//'])")) {
    const page = link.getAttribute("href").replace(/^([^:#]+)\.(ipynb|md)(?=#|$)/, "$1.html");
    link.href = new URL(page, back.href);
  }
  const hints = document.querySelectorAll("details:not([open])");
  hints.forEach((hint) => (hint.open = true)); // so that there is room to open them
  for (const text of document.querySelectorAll(".text_cell_render")) {
    if (!text.children.length) text.closest(".cell").remove();
  }
  turn();
  for (const cell of document.querySelectorAll("#cells .cell")) {
    const text = cell.querySelector(".text_cell_render");
    if (text) addText(text, cell.nextElementSibling?.matches(".code_cell"));
    else addCode(cell);
  }
  if (!body.children.length) body.parentNode.remove();
  hints.forEach((hint) => (hint.open = false));
  for (const picture of slides.querySelectorAll("img")) {
    const section = picture.closest("section").querySelector("h2, h3")?.textContent;
    picture.alt ||= `A picture in the section “${section ?? document.title}”`;
  }
  document.getElementById("cells").remove();
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    display: "flex",
    hash: true,
    hashOneBasedIndex: true,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
  });
});
