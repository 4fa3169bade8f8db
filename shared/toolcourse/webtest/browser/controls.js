// Lists a frame's controls, and says what stands in the way of one. It comes after text.js and names.js.
const roles = names => names.split(' ').map(name => `[role=${name}]`).join();
const RADIOS = '[type=radio], [role=radio]';
const BOXES = `${RADIOS}, [type=checkbox], ${roles('checkbox switch')}`;
const LISTS = 'select, [role=combobox], [aria-haspopup=listbox]';
const BUTTONS = 'button, input:is([type=submit], [type=button], [type=image], [type=reset])';
const FIELDS = 'input, textarea, [contenteditable=""], [contenteditable=true]';
const CLICKABLE = `a[href], summary, [onclick], [aria-haspopup],
  ${roles('button link tab menuitem option treeitem')}`;
const CONTROLS = [BOXES, LISTS, BUTTONS, FIELDS, CLICKABLE].join();
const ASIDES = `nav, aside, footer, #sidebar, ${roles('navigation menubar banner contentinfo')}`;
const HEADINGS = 'h2, h3, h4, h5, h6, [role=heading], legend, summary, caption';
const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog]';

function elementsOf(root) {
  const children = childrenOf(root).filter(node => node.nodeType == Node.ELEMENT_NODE);
  return children.flatMap(child => [child, ...elementsOf(child)]);
}

function isDrawn(element) {
  const box = element.getBoundingClientRect();
  return box.width > 1 && box.height > 1 && box.right + scrollX > 0
    && element.checkVisibility({visibilityProperty: true, opacityProperty: true});
}

// What a person would click. A styled checkbox or list hides its real input.
function faceOf(element) {
  if (isDrawn(element)) return element;
  if (!element.matches(`${BOXES}, input[role=combobox]`)) return null;
  const wrappers = element.checkVisibility() ? ancestors(element).slice(1, 4) : [];
  return [...element.labels || [], ...wrappers].find(isDrawn);
}

const points = element => element && getComputedStyle(element).cursor == 'pointer';
function actionOf(element) {
  // A widget may wrap a real box or field in a drawn one, and is listed once.
  if (element.matches(BOXES)) return within(parentOf(element), BOXES) ? '' : 'tick';
  if (element.matches('input[aria-haspopup=dialog]')) return 'type';  // A date with its calendar.
  if (element.matches(LISTS)) return [...element.querySelectorAll(FIELDS)].some(faceOf) ? '' : 'choose';
  if (element.matches(FIELDS) && (within(element, LISTS) || (element.readOnly && points(element)))) {
    return 'choose';
  }
  if (element.matches(BUTTONS)) return 'click';
  if (element.matches(FIELDS)) return element.type == 'file' ? '' : 'type';
  if (element.matches(CLICKABLE)) return 'click';
  // Scripts make buttons out of anything, and only the pointer's shape shows it.
  const isPart = () => within(element, `${CONTROLS}, label`) || element.querySelector(CONTROLS);
  return points(element) && !points(parentOf(element)) && !isPart() ? 'click' : '';
}

function topAt(element) {
  const box = element.getClientRects()[0] || element.getBoundingClientRect();
  return element.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
}

const CONSENT = /cookie|gdpr|your privacy|datenschutz|隐私/i;
const floats = element => ['fixed', 'sticky'].includes(getComputedStyle(element).position);
const everything = () => document.body && innerWidth ? elementsOf(document.body) : [];
const isNotice = element => (element.matches(DIALOGS) || floats(element))
  && CONSENT.test(textOf(element)) && !element.querySelector('input:not([type=checkbox], [type=hidden])');

// Many dialogs do not say that they are one, but they all dim the page with a sheet of its size.
function markThoseBehind(controls) {
  const isSheet = each => floats(each) && each.offsetWidth >= innerWidth * 0.9
    && each.offsetHeight >= innerHeight * 0.9 && !each.querySelector('iframe');
  const sheet = document.elementsFromPoint(innerWidth / 2, innerHeight / 2).find(isSheet);
  if (!sheet || consentButton()) return;
  const tops = controls.map(({element}) => topAt(faceOf(element)));
  if (!controls.some(({element}, index) => sheet.contains(tops[index]) && !sheet.contains(element))) return;
  const inFront = controls.filter(({element}, index) => faceOf(element).contains(tops[index]));
  const layers = inFront.flatMap(({element}) => ancestors(element).filter(floats));
  for (const control of controls) {
    control.facts.behind = !inFront.includes(control) && !layers.some(each => each.contains(control.element));
  }
}

const isSubmit = element => Boolean(element.form) && ['submit', 'image'].includes(element.type);
function roleOf(element) {
  if (within(element, 'thead')) return 'columnheader';
  return element.role || (element.matches('a') ? 'link' : '');
}

// A step is most likely about the form that is being filled in, or what the last step brought up.
const edited = new WeakSet();
addEventListener('input', event => {
  const field = event.composedPath()[0];
  edited.add(field).add(field.form || field);
}, true);
let listed = [], listedBefore;
const noteControls = () => void (listedBefore = new Set(listed.map(control => control.element)));

function factsOf(element) {
  const {minLength, maxLength, pattern} = element, isRadio = element.matches(RADIOS);
  const [min, max] = [element.min, element.max].map(limit => /Infinity/.test(limit) ? '' : limit);
  return {
    min, max, minLength, maxLength, pattern,
    type: isRadio ? 'radio' : element.type,
    name: element.name || (isRadio ? questionOf(element) : ''),
    role: roleOf(element),
    opens: element.matches('summary, [aria-expanded], [aria-haspopup]:not([aria-haspopup=false])'),
    aside: Boolean(within(element, ASIDES)),
    edited: edited.has(element) || edited.has(element.form) && isSubmit(element),
    isNew: Boolean(listedBefore) && !listedBefore.has(element),
    filled: Boolean(element.value),
    required: element.required || element.ariaRequired == 'true',
    options: [...element.options || []].filter(o => o.value && !o.disabled).map(o => tidy(o.label)),
  };
}

function listControls() {
  const all = everything(), forms = all.filter(element => element.matches('form'));
  const modal = all.findLast(e => e.matches(':modal, [aria-modal=true]') && isDrawn(e) && !isNotice(e));
  const isBehind = face => modal && !ancestors(face).includes(modal) && !face.contains(topAt(face));
  const headings = [];
  listed = [];
  for (const element of all) {
    if (element.matches(HEADINGS) && isDrawn(element)) headings.push(element);
    const action = actionOf(element), face = action && faceOf(element);
    if (!face || isBehind(face) || (action == 'type' && element.readOnly && element.value)) continue;
    const style = getComputedStyle(element);
    listed.push({
      element, action, name: nameOf(element, action), hints: hintsOf(element, headings),
      password: element.type == 'password' || style.webkitTextSecurity != 'none',
      form: forms.indexOf(element.form || within(element, 'form')),
      submits: isSubmit(element),
      isLink: element.matches('a[href]'),
      address: String(element.href || element.form?.getAttribute('action') || ''),
      ticked: element.checked || element.ariaChecked == 'true',
      focused: element.matches('input:focus'),
      facts: factsOf(element),
    });
  }
  const names = new Map(listed.map(control => [control.element, control.name]));
  const wrappers = new Set(listed.flatMap(({element, name}) =>
    ancestors(element).slice(1).filter(each => names.get(each) == name)));
  listed = listed.filter(control => control.name && !wrappers.has(control.element));
  markThoseBehind(listed);
  nameTwins(listed);
  return listed.map(({element, ...control}) => control);
}

// What stops a person from using the element: 'disabled', 'covered' or nothing.
function obstacleTo(element) {
  if (element.matches(':disabled') || within(element, '[aria-disabled=true]')) return 'disabled';
  const face = faceOf(element) || element;
  // A widget may lay its own label or placeholder over its input.
  const near = [...ancestors(face).slice(1, 4), ...element.labels || []];
  const isOwn = top => ancestors(top).includes(face) || (element.matches(`${FIELDS}, ${LISTS}`)
    && near.some(part => part != top && part.contains(top) && !part.matches('body, html'))
    && !ancestors(top).some(part => floats(part) && !part.contains(face)));
  if (isOwn(topAt(face))) return '';
  face.scrollIntoView({block: 'center', inline: 'center', behavior: 'instant'});
  return isOwn(topAt(face)) ? '' : 'covered';
}

function overlayText() {
  const all = everything().filter(isDrawn);
  const overlay = all.findLast(e => e.matches(DIALOGS)) || all.findLast(e => floats(e) && textOf(e));
  return overlay ? cut(textOf(overlay), 120) : '';
}

// The button that puts a cookie notice away, agreeing to as little as it can.
function consentButton() {
  const notices = everything().filter(element => isDrawn(element) && isNotice(element));
  if (window != top && document.body && CONSENT.test(textOf(document.body))
    && !document.querySelector('input')) notices.push(document.body);
  const buttons = notices.flatMap(elementsOf).filter(e => actionOf(e) == 'click' && isDrawn(e));
  const named = pattern => buttons.find(button => pattern.test(nameOf(button, 'click')));
  const plain = buttons.filter(button => button.matches(BUTTONS));
  return named(/reject|decline|refuse|deny|no,? thanks|necessary|essential|ablehnen|拒绝/i)
    || named(/accept|agree|allow|got it|understand|\bok|close|dismiss|akzept|同意|接受/i)
    || (plain.length == 1 ? plain[0] : null);
}

// Things that may draw a menu when the pointer is over them, or when they are clicked.
function menuOpeners() {
  const OPENERS = `[aria-haspopup]:not([aria-haspopup=dialog], [aria-haspopup=false]),
    [aria-expanded=false], details:not([open]) > summary, [class*=dropdown-trigger]`;
  const hidesLinks = element => [...element.children].some(child => !isDrawn(child)
    && child.querySelector('a[href], button') && within(element, 'nav, header, li'));
  return everything().filter(e => isDrawn(e) && !e.matches(LISTS) && (e.matches(OPENERS) || hidesLinks(e)))
    .map(element => ({element, clicks: element.matches(OPENERS)}));
}

// Not every drawn list marks its options, so whatever appears as it opens may be one.
let drawnBefore = new Set();
const noteWhatIsDrawn = () => void (drawnBefore = new Set(everything().filter(isDrawn)));
function option(text) {
  const isOption = each => each.matches('[role=option], [class*=option]') || !drawnBefore.has(each);
  const says = each => textOf(each).toLowerCase() == text.toLowerCase();
  return everything().findLast(each => text && isOption(each) && isDrawn(each) && says(each));
}

window.__toolcourse = {
  look, startClock, listControls, faceOf, obstacleTo, overlayText, consentButton,
  menuOpeners, noteWhatIsDrawn, option,
  beginAction: () => (beginAction(), noteControls()),
  element: index => listed[index].element,
  leaveField: () => everything().find(element => element.matches(`:is(${FIELDS}):focus`))?.blur(),
};
