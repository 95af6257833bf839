// Says why nothing draws. It is written so that very old browsers can run it.
(function () {
  var recent = window.DecompressionStream && CSS.supports("selector(:has(a))") && CSS.supports("color", "color-mix(in srgb, red, red)");
  if (recent || document.getElementById("bv-old-browser")) return;
  var notice = document.body.appendChild(document.createElement("p"));
  notice.id = "bv-old-browser";
  notice.setAttribute("role", "alert");
  notice.style.cssText = "position: fixed; top: 0; left: 0; right: 0; z-index: 2147483647; margin: 0; padding: 1em; background: #fff3cd; color: #1c1e26; font: 16px/1.4 sans-serif";
  notice.textContent = "This browser is too old to draw the charts. Please use iOS or Safari 16.4, Chrome or Edge 111, Firefox 121, or any later version.";
})();
