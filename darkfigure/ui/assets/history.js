// Streamlit adds a step to the browser's history whenever the address changes, so Back would step through every
// setting. A step is kept only for another page or another incident.
window.pushEveryState ??= history.pushState.bind(history);
history.pushState = (state, title, url) => {
  const place = ({ pathname, searchParams }) => `${pathname} ${searchParams.get("incident")}`;
  const isSame = place(new URL(url, location.href)) === place(new URL(location.href));
  return isSame ? history.replaceState(state, title, url) : window.pushEveryState(state, title, url);
};
