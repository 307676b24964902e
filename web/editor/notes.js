// Shows messages and counts under their lines. The style sheet draws them from an attribute:
// with a block widget there, typing in the line makes CodeMirror 6.44 lose its line break.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** @typedef {{line: number, text: string, kind: "error" | "warning" | "counts"}} Message */

/** @type {import("@codemirror/state").StateEffectType<Message[]>} */
export const setMessages = StateEffect.define();

const LINE_CLASSES = { error: "wrong", warning: "doubtful", counts: "counted" };

/**
 * @param {import("@codemirror/state").Text} doc
 * @param {Message[]} messages
 */
function decorate(doc, messages) {
  const lines = new Set(messages.map((message) => message.line).filter((line) => line >= 1 && line <= doc.lines));
  const decorations = [...lines].map((line) => {
    const own = messages.filter((message) => message.line === line);
    return Decoration.line({
      class: own.map((message) => LINE_CLASSES[message.kind]).join(" "),
      attributes: { "data-message": own.map((message) => message.text).join("\n") },
    }).range(doc.line(line).from);
  });
  return Decoration.set(decorations, true);
}

export const notes = StateField.define({
  create: () => Decoration.none,
  update(decorations, transaction) {
    const effect = transaction.effects.findLast((effect) => effect.is(setMessages));
    return effect ? decorate(transaction.newDoc, effect.value) : decorations.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
