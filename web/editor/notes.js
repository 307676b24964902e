// Shows messages and counts under their lines.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

/** @typedef {{line: number, text: string, kind: "error" | "warning" | "counts"}} Message */

const LINE_CLASSES = { error: "wrong", warning: "doubtful", counts: "counted" };

class MessageWidget extends WidgetType {
  /** @param {Message} message */
  constructor(message) {
    super();
    this.message = message;
  }

  /** @param {MessageWidget} other */
  eq(other) {
    return other.message.text === this.message.text && other.message.kind === this.message.kind;
  }

  toDOM() {
    const { text, kind } = this.message;
    return Object.assign(document.createElement("div"), { className: `cm-message ${kind}`, textContent: text });
  }
}

/** @type {import("@codemirror/state").StateEffectType<Message[]>} */
export const setMessages = StateEffect.define();

/**
 * @param {import("@codemirror/state").Text} doc
 * @param {Message[]} messages
 */
function decorate(doc, messages) {
  const decorations = messages.flatMap((message) => {
    const { from, to } = doc.line(Math.min(Math.max(message.line, 1), doc.lines));
    return [
      Decoration.line({ class: LINE_CLASSES[message.kind] }).range(from),
      Decoration.widget({ widget: new MessageWidget(message), block: true, side: 1 }).range(to),
    ];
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
