import { getProxyForUrl } from "proxy-from-env";
import { InputError } from "../../../base/errors";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** The proxy that the environment names for an address. Loopback goes direct. */
export function proxyFor({ protocol, hostname, port }: URL): URL | undefined {
  if (LOOPBACK.test(hostname)) return undefined;
  // As with curl, a domain in NO_PROXY stands for its subdomains too.
  const domains = /^[\d.]+$/.test(hostname)
    ? [hostname]
    : hostname.split(".").map((_, from, labels) => labels.slice(from).join("."));
  const proxies = domains.filter(Boolean).map((domain) => getProxyForUrl(`${protocol}//${domain}:${port}`));
  const [proxy = ""] = proxies;
  if (proxies.includes("")) return undefined;
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return new URL(proxy);
  const variable = protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  throw new InputError(
    `The proxy for ${hostname} is no http or https address. Set ${variable} to one, or add the host to NO_PROXY.`,
  );
}
