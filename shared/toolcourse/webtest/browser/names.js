// Gives each control the name that a person would give it. It shares a scope with text.js and
// controls.js.
const LETTER = /\p{L}/u;
const textOf = element => linesOf(element).map(([line]) => line).join(' ');
const firstOf = texts => texts.map(each => typeof each == 'string' && tidy(each)).find(Boolean) || '';
// The cut is marked, so that the start of a password before it can still be found and hidden.
const cut = (text, most) => text.length > most ? `${text.slice(0, most)}…` : text;
const trimmed = (text, most = 80) => cut(text.replace(/^\* ?|[ :：*]+$/g, ''), most);
const partsOf = element => [element, ...elementsOf(element)];
const attributeIn = (element, name) => firstOf(partsOf(element).map(each => each.getAttribute(name)));

// A label's later lines are hints and error messages, which come and go.
const labelText = label => label && firstOf([
  linesOf(label)[0]?.[0], attributeIn(label, 'alt'), !label.querySelector(LISTS) && label.textContent,
]);

function ariaName(element) {
  const ids = element.getAttribute('aria-labelledby')?.split(' ') || [];
  // A drawn list also names itself there, by the value that it now holds.
  const labels = ids.map(id => element.getRootNode().getElementById(id))
    .filter(label => label && !(element.matches(LISTS) && element.contains(label)));
  return firstOf([labels.map(labelText).join(' '), element.ariaLabel]);
}

// The node just before a field, where a page puts a label that it has not tied to the field.
function captionOf(element) {
  for (const part of ancestors(element).slice(0, 9)) {
    if (tidy(part.previousSibling?.data) && part.previousSibling.nodeType == Node.TEXT_NODE) {
      return {text: part.previousSibling.data};
    }
    const before = part.previousElementSibling;
    if (!before || !before.checkVisibility() || actionOf(before) == 'click') continue;
    if (partsOf(before).some(each => each.matches(`${FIELDS}, ${LISTS}, ${BOXES}`))) {
      if (overlap(before, element)) continue;
      break;
    }
    const text = linesOf(before)[0]?.[0];
    const isLabel = partsOf(before).some(each => each.matches('label, legend, [class*=label i]'));
    if (text) return {text, isLabel};
  }
  return {};
}

// Whether the two are drawn over each other, as the parts of one widget are.
function overlap(one, other) {
  const [a, b] = [one, other].map(each => each.getBoundingClientRect());
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// Icon fonts and sprites say what they draw: "fa-trash", "#icon-edit", "DeleteIcon".
const ICON = /(?:^|[\s#-])(?:fa|mdi|bi|pi|ti|ri|lucide|feather|\w*icons?)-([a-z][a-z-]*)|^(\w+)Icon$/g;
const ICON_STYLE = /^(solid|regular|light|fw|xs|sm|md|lg|xl|only|button|btn|wrapper|container)$/;
function iconOf(element) {
  const marks = partsOf(element).flatMap(part => ['class', 'href', 'xlink:href', 'data-testid']
    .map(name => !(name == 'href' && part.matches('a')) && part.getAttribute(name) || ''));
  const names = marks.flatMap(mark => [...mark.matchAll(ICON)].map(found => found[1] || found[2]));
  const name = names.findLast(each => !ICON_STYLE.test(each));
  return name && `${name.replace(/([a-z])([A-Z])|-/g, '$1 $2').toLowerCase()} icon`;
}

function fieldNames(field) {
  const caption = captionOf(field);
  return [
    caption.isLabel && caption.text, field.placeholder, field.title, caption.text,
    !field.matches(FIELDS) && textOf(field),
  ];
}

// A box in a table means what its column's heading says, and otherwise selects its row.
function columnName(cell) {
  if (within(cell, 'thead')) return 'Select all rows';
  const heading = within(cell, 'table')?.tHead?.rows[0]?.cells[cell.cellIndex];
  return heading && !heading.querySelector(BOXES) && textOf(heading) || 'Select row';
}

function boxNames(box) {
  const caption = captionOf(box), cell = within(box, 'td, th');
  return [
    textOf(box), box.nextSibling?.textContent, box.title, caption.isLabel && caption.text,
    cell && columnName(cell), caption.text,
  ];
}

const isPicture = element => element.offsetWidth > 80 && element.offsetHeight > 80;
const captionOn = button => firstOf([textOf(button), button.matches('input') && button.value]);
function buttonNames(button) {
  const text = captionOn(button);
  const isBox = ancestors(button).slice(0, 3).some(each => each.matches('[class*=checkbox]'));
  if (isBox && !text && !button.matches(`${BUTTONS}, a`)) return boxNames(button);
  return [
    /[\p{L}\p{N}]/u.test(text) && text,
    ...['title', 'data-bs-original-title', 'data-original-title', 'alt', 'aria-label']
      .map(name => attributeIn(button, name)),
    text, button.textContent, iconOf(button), button.value, button.pathname?.split('/').findLast(Boolean),
    isPicture(button) && linesOf(parentOf(button))[0]?.[0],  // The title of its card.
  ];
}

// Steps are written from what is on the screen, so a hidden name wins only if it adds to that.
function givenName(element, action) {
  const label = labelText(element.labels?.[0]), hidden = ariaName(element);
  const shown = firstOf([action == 'click' ? captionOn(element) : label]);
  const isIcon = !LETTER.test(shown) || (action == 'click' && /^[a-z_]+$/.test(shown));
  const adds = hidden.toLowerCase().includes(shown.toLowerCase());
  return isIcon || adds ? firstOf([hidden, label]) : shown;
}

const NAMES = {type: fieldNames, choose: fieldNames, tick: boxNames, click: buttonNames};
function nameOf(element, action) {
  const name = givenName(element, action) || firstOf([
    ...NAMES[action](element),
    // An id with a number in it was probably made up for this visit.
    element.name, !/\d/.test(element.id) && element.id, element.type,
  ]);
  const question = element.matches(RADIOS) && trimmed(questionOf(element));
  return trimmed(name) + (question && question != trimmed(name) ? ` (${question})` : '');
}

// "Yes" means nothing without the question that it answers.
function questionOf(radio) {
  const group = within(radio, 'fieldset, [role=radiogroup]'), caption = group && captionOf(group);
  if (!group) return '';
  return firstOf([ariaName(group), labelText(group.querySelector('legend')), caption.isLabel && caption.text]);
}

// What else a person could know a control by: its tooltip, and the heading that it comes under.
function hintsOf(element, headings) {
  const heading = headings.findLast(each => each.parentNode.contains(element) && !each.contains(element));
  const hints = [element.placeholder, element.title, labelText(heading)];
  return hints.map(hint => trimmed(firstOf([hint]))).filter(Boolean);
}

// The lines of the row or card that a control is in, with the most telling first.
function linesAround(control, twinsIn) {
  const own = ancestors(control.element).filter(each => twinsIn.get(each).length == 1);
  const parts = own.slice(1).filter(part => part == own.at(-1) || part.matches('tr, li, article, fieldset, form'));
  const rank = ([line, kind]) => kind == 'heading' ? 0 : LETTER.test(line) ? 1 : 2;
  return parts.flatMap(part => linesOf(part).sort((a, b) => rank(a) - rank(b)))
    .map(([line]) => trimmed(line, 40))
    .filter(line => line && !line.startsWith(control.name));
}

// Twins are told apart by a line that only one of them has near it: "Add to basket (Blue teapot)".
function nameTwins(controls) {
  const buttons = controls.filter(each => each.submits).map(each => each.name);
  for (const link of controls.filter(each => each.isLink && buttons.includes(each.name))) {
    link.name += ' (link)';  // Such as "Sign in" in the menu, above the form's own button.
  }
  for (const twins of Map.groupBy(controls, each => `${each.action} ${each.name}`).values()) {
    const isOneLink = twins.every(twin => twin.address && twin.isLink
      && twin.address == twins[0].address && !twin.address.endsWith('#'));
    if (twins.length == 1 || isOneLink) continue;
    const twinsIn = Map.groupBy(twins.flatMap(twin => ancestors(twin.element)), each => each);
    const around = twins.map(twin => [...new Set(linesAround(twin, twinsIn))]);
    const uses = Map.groupBy(around.flat(), line => line);
    twins.forEach((twin, index) => {
      twin.name += ` (${around[index].find(line => uses.get(line).length == 1) || index + 1})`;
    });
  }
}
