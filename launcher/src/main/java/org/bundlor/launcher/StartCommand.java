package org.bundlor.launcher;

import java.io.PrintWriter;
import java.time.Duration;
import org.bundlor.api.Progress;
import org.bundlor.launcher.content.Home;
import org.bundlor.launcher.felix.Container;
import org.bundlor.launcher.felix.Distribution;
import org.bundlor.launcher.felix.WebConsole;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "start",
    description = {
      "Runs Felix with the repository and the web console, until stopped.",
      "It creates the repository if the store is empty."
    })
final class StartCommand extends StoreCommand {
  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The console's port on 127.0.0.1; 0 takes a free one. Default: 8080.")
  int port = 8080;

  @Mixin final HomeOption homeOption = new HomeOption();

  @Override
  void run(Wiring wiring, PrintWriter out) throws Exception {
    if (port < 0 || port > 65_535) {
      throw wrongCall("--port must be from 0 to 65535.");
    }
    WebConsole console = WebConsole.onFreePort(port);
    ProgressPrinter progress = wiring.progress();
    Home home = homeOption.of(wiring.location());
    wiring.createRepositoryIfEmpty(home);
    wiring.blobs();
    // The components open the store for themselves.
    wiring.close();

    progress.phase("Starting Felix", "", Progress.UNKNOWN);
    var container =
        wiring.closeLater(
            new Container(
                Distribution.besideLauncher(),
                home.create(),
                console.properties(home.adminPassword()),
                progress));
    container.start(wiring.location());
    container.await("(osgi.http.endpoint=*)");
    progress.idle();
    out.println("Bundlor is running. Ctrl-C stops it.");
    out.println("Console: " + console.url());
    out.println("Login:   admin, with the password in " + home.passwordFile());
    out.println("Log:     " + container.log());
    out.flush();
    while (!container.awaitStop(Duration.ofMillis(200))) {
      if (progress.isInterrupted()) {
        return;
      }
    }
  }
}
