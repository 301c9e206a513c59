import type { Code, Rule } from "./code";

const isOwn = ({ path }: Code) => !/^src\/components\/(ui|forms)\//.test(path);

export const rules: Rule[] = [
  {
    message:
      "UI-1: a dialog or menu of your own does not handle focus, Escape or screen readers. Use the one in @/components/ui.",
    at: /<div\s[^>]*(role="(dialog|alertdialog|menu)"|className="fixed inset-0)/,
    when: isOwn,
  },
  {
    message:
      "UI-2: the stylesheet's order, not yours, decides between this colour and the component's own. Choose a variant, or add one.",
    at: /<(Button|Badge)\s(?:[^<>]|=>)*className="(?:[^"]* )?bg-(primary|destructive|secondary|accent|success|warning)/,
    when: isOwn,
  },
  {
    message:
      "UI-5: nothing stops a second click while this form is pending, or shows a failure. Use ActionForm, or useActionState.",
    at: /<form\s[^>]*action=\{(?![`"])/,
    when: (code) => isOwn(code) && !/[pP]ending|useFormStatus|<Submit|method="get"/.test(code.file),
  },
  {
    message: 'UI-5: inside a form, this button also submits it. Give it type="button".',
    at: /<Button\s(?:[^<>]|=>)*/,
    when: ({ text }, { 0: tag, index }) =>
      tag.includes("onClick=") &&
      !/type=|asChild/.test(tag) &&
      /<(form|ActionForm)\b(?![\s\S]*<\/(form|ActionForm)>)/.test(
        text.slice(0, index).replace(/<ActionForm\s(?:[^<>]|=>)*\/>/g, ""),
      ) &&
      /<\/(form|ActionForm)>/.test(text.slice(index)),
  },
  {
    message:
      "UI-6: one click does this, and it cannot be undone. Confirm it with ActionDialog or an AlertDialog, whose button names the act.",
    at: /<(ActionForm|form|Button)\s(?:[^<>]|=>)*/,
    when: (code, { 0: tag, index }) =>
      isOwn(code) &&
      (/(action|onClick)=\{[^}]*\b(delete|destroy|purge|revoke)[A-Z]/.test(tag) ||
        (tag.startsWith("<ActionForm") && /variant="destructive"|label="Delete/.test(tag))) &&
      !/<\w*Dialog\w*\b(?![\s\S]*<\/\w*Dialog>)[\s\S]*$/.test(
        code.text.slice(0, index).replace(/<ActionDialog\b[\s\S]*?\n *\/>/g, ""),
      ),
  },
];
