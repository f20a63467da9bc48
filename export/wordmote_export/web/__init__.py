"""A web page that runs wordmote itself in Pyodide: `site` builds it, and `page` runs in it."""
