// Small comforts for every form. Each form works without them.

// A form on its way says so. Its key, not this, is what makes a second tap harmless.
addEventListener('submit', (/** @type {SubmitEvent} */ event) => {
  if (!event.defaultPrevented) event.submitter?.setAttribute('aria-busy', 'true');
});
addEventListener('pageshow', () => {
  for (const button of document.querySelectorAll('button[aria-busy]')) button.removeAttribute('aria-busy');
});

// A sign-in link has its token after the #, which browsers send to nobody.
function takeToken() {
  /** @type {HTMLInputElement | null} */
  const input = document.querySelector('[data-from-fragment]');
  if (!input || !location.hash || location.hash === '#main') return;
  input.value = decodeURIComponent(location.hash.slice(1));
  history.replaceState(null, '', location.pathname + location.search);
  input.form?.querySelector('button')?.focus();
}
takeToken();
addEventListener('hashchange', takeToken);
