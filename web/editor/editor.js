// The editor. Go has the texts and says what to show; this keeps each file's history, selection and scrolling.
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { highlightSelectionMatches, openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { language } from "./language.js";
import { notes, setMessages } from "./notes.js";

/**
 * @typedef {object} Sheet What to show, as app.Sheet gives it.
 * @property {string} key Tells the file from all others.
 * @property {string} file
 * @property {string} text
 * @property {import("./notes.js").Message[] | null} messages
 * @property {boolean} focus
 * @property {number} line Where the cursor goes, unless it is 0.
 * @property {boolean} search
 * @property {boolean} reveal Scrolls to the first message, unless one is in view.
 */

/** @typedef {(key: string, text: string) => void} OnChange */

/** @type {Map<string, {state: EditorState, scroll: import("@codemirror/state").StateEffect<unknown>}>} By key. */
const files = new Map();
const view = new EditorView();
let shownKey = "";

/**
 * @param {Sheet} sheet
 * @param {OnChange} onChange
 */
function newState({ key, file, text }, onChange) {
  const extensions = [
    lineNumbers(), highlightActiveLineGutter(), drawSelection(), highlightSelectionMatches(), bracketMatching(), indentOnInput(),
    history(), search({ top: true }), language, notes,
    EditorState.allowMultipleSelections.of(true),
    EditorView.contentAttributes.of({ "aria-label": file, "aria-describedby": "editor-keys" }),
    EditorView.updateListener.of((update) => update.docChanged && onChange(key, update.state.doc.toString())),
    // The page takes these two: the key starts an attempt, and a dropped file is opened.
    keymap.of([{ key: "Mod-Enter", run: () => true }, indentWithTab, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  ];
  return EditorState.create({ doc: text, extensions });
}

// The scroll position cannot be read once the page has taken the editor out, so it is noted as it changes.
/** @type {import("@codemirror/state").StateEffect<unknown>} */
let scroll = view.scrollSnapshot();
view.scrollDOM.addEventListener("scroll", () => {
  if (view.dom.isConnected) scroll = view.scrollSnapshot();
});

/** @param {import("./notes.js").Message[]} messages */
function reveal(messages) {
  const { doc } = view.state;
  const { scrollTop, clientHeight } = view.scrollDOM;
  const lines = messages.filter(({ line }) => line <= doc.lines).map(({ line }) => view.lineBlockAt(doc.line(line).from));
  if (lines.length > 0 && !lines.some(({ top, bottom }) => top >= scrollTop && bottom < scrollTop + clientHeight)) {
    const first = Math.min(...lines.map(({ from }) => from));
    view.dispatch({ effects: EditorView.scrollIntoView(first, { y: "center" }) });
  }
}

/** @param {HTMLTextAreaElement} area It stood in while this script loaded. */
function takeOver(area) {
  const { length } = view.state.doc;
  const selection = { anchor: Math.min(area.selectionStart, length), head: Math.min(area.selectionEnd, length) };
  const focused = area === document.activeElement;
  area.remove();
  view.dispatch({ selection, scrollIntoView: true });
  if (focused) view.focus();
}

/**
 * Brings the editor up to date, inside an element.
 * @param {HTMLElement} parent
 * @param {Sheet} sheet
 * @param {OnChange} onChange
 */
export function show(parent, sheet, onChange) {
  const { key } = sheet;
  if (key !== shownKey || view.dom.parentNode !== parent) {
    files.set(shownKey, { state: view.state, scroll });
    const saved = files.get(key);
    parent.append(view.dom);
    view.setState(saved?.state ?? newState(sheet, onChange));
    scroll = saved?.scroll ?? EditorView.scrollIntoView(0);
    view.dispatch({ effects: scroll });
    shownKey = key;
  }
  if (view.state.doc.toString() !== sheet.text) {
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: sheet.text }, annotations: isolateHistory.of("full") });
  }
  const area = parent.querySelector("textarea");
  if (area) takeOver(area);
  view.dispatch({ effects: setMessages.of(sheet.messages ?? []) });
  if (sheet.line > 0) {
    const { from } = view.state.doc.line(Math.min(sheet.line, view.state.doc.lines));
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  }
  if (sheet.reveal) reveal(sheet.messages ?? []);
  if (sheet.focus) view.focus();
  if (sheet.search) openSearchPanel(view);
}
