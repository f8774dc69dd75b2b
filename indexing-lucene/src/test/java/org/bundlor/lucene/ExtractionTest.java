package org.bundlor.lucene;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.input.BrokenInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.jackrabbit.oak.InitialContent;
import org.apache.jackrabbit.oak.api.Blob;
import org.apache.jackrabbit.oak.plugins.index.lucene.LuceneIndexDefinition;
import org.apache.jackrabbit.oak.plugins.memory.ArrayBasedBlob;
import org.apache.jackrabbit.oak.plugins.memory.EmptyNodeState;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.encryption.AccessPermission;
import org.apache.pdfbox.pdmodel.encryption.StandardProtectionPolicy;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.xslf.usermodel.XMLSlideShow;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.apache.poi.xwpf.usermodel.XWPFDocument;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.mime.MediaType;
import org.apache.tika.parser.EmptyParser;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.lucene.Extraction.Outcome;
import org.bundlor.lucene.Extraction.Settings;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.xml.sax.ContentHandler;

class ExtractionTest {
  private static final String OFFICE = "application/vnd.openxmlformats-officedocument.";
  private static final Parsers PARSERS = defaultParsers();
  private static final byte[] TEXT = "the heron stands in the river\n".repeat(9).getBytes(UTF_8);

  @TempDir Path spool;
  @AutoClose private Extraction extraction;

  @BeforeEach
  void start() {
    extraction = new Extraction(Extraction.TIME_LIMIT, spool, Progress.NONE);
  }

  static Stream<Arguments> documents() throws IOException {
    return Stream.of(
        Arguments.of("text/plain", TEXT),
        Arguments.of("text/plain", "heron ".repeat(200_000).getBytes(UTF_8)),
        Arguments.of("text/csv", "bird,place\nheron,river\n".getBytes(UTF_8)),
        Arguments.of("text/html", "<html><body><p>A <b>heron</b>".getBytes(UTF_8)),
        Arguments.of("application/xml", "<bird>heron</bird>".getBytes(UTF_8)),
        Arguments.of("application/rtf", "{\\rtf1\\ansi\\pard heron\\par}".getBytes(UTF_8)),
        Arguments.of("message/rfc822", "Subject: a\r\n\r\nheron\r\n".getBytes(UTF_8)),
        Arguments.of("application/pdf", pdf(null)),
        Arguments.of("application/pdf", pdf("")),
        Arguments.of(OFFICE + "wordprocessingml.document", docx()),
        Arguments.of(OFFICE + "presentationml.presentation", pptx()),
        Arguments.of(OFFICE + "spreadsheetml.sheet", sheet(new XSSFWorkbook())),
        Arguments.of("application/vnd.ms-excel", sheet(new HSSFWorkbook())));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("documents")
  void findsTheText(String type, byte[] document) {
    assertThat(PARSERS.types()).contains(MediaType.parse(type));
    Outcome outcome = extract(type, document);
    assertThat(outcome.failure()).isNull();
    assertThat(outcome.text()).contains("heron");
    assertThat(spool).isEmptyDirectory();
  }

  @Test
  void everyOfferedTypeHasItsLibraries() {
    Set<MediaType> types = PARSERS.types();
    assertThat(types).hasSizeGreaterThan(100);
    assertThat(types).allSatisfy(type -> assertThat(extract(type.toString(), TEXT)).isNotNull());
  }

  @Test
  void corruptOrLockedDocumentHasAReasonAndNoText() throws IOException {
    for (byte[] document : new byte[][] {TEXT, pdf("secret")}) {
      Outcome outcome = extract("application/pdf", document);
      assertThat(outcome.text()).isEmpty();
      assertThat(outcome.failure()).isNotBlank();
    }
  }

  @Test
  void emptyBinaryIsNoFailure() {
    assertThat(extract("application/pdf", new byte[0])).isEqualTo(new Outcome("", null));
  }

  @Test
  void longTextIsCutAtTheLimit() {
    Settings settings = new Settings(PARSERS.parser(), "text/plain", null, 20);
    Outcome outcome = extraction.extract(new ArrayBasedBlob(TEXT), settings, "/f");
    assertThat(outcome.failure()).isNull();
    assertThat(outcome.text()).contains("heron").hasSize(20);
  }

  @Test
  void missingLibraryFailsTheJob() {
    Settings broken =
        parsing(
            () -> {
              throw new NoSuchMethodError("StringUtils.gone");
            });
    assertThatThrownBy(() -> extraction.extract(new ArrayBasedBlob(TEXT), broken, "/f@jcr:data"))
        .isInstanceOf(BundlorException.class)
        .hasMessageContainingAll("/f@jcr:data", "not installed properly", "StringUtils.gone");
  }

  static Stream<Arguments> faultsOfTheMachine() {
    return Stream.of(
        Arguments.of(new OutOfMemoryError("Java heap space"), "more memory"),
        Arguments.of(new InternalError("unsafe access"), "Java failed"),
        Arguments.of(new IOException("No space left on device"), "temporary file"),
        Arguments.of(new AccessDeniedException("/scratch"), "temporary file"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faultsOfTheMachine")
  void faultOfTheMachineFailsTheJob(Throwable fault, String message) {
    for (Throwable thrown : List.of(fault, new IllegalStateException("wrapped", fault))) {
      Settings failing = parsing(() -> ExceptionUtils.rethrow(thrown));
      assertThatThrownBy(() -> extraction.extract(new ArrayBasedBlob(TEXT), failing, "/f@jcr:data"))
          .isInstanceOf(BundlorException.class)
          .hasMessageContainingAll("/f@jcr:data", fault.getMessage(), message);
    }
  }

  @Test
  void stackOverflowIsAFaultOfTheDocument() {
    Settings nested = parsing(() -> ExceptionUtils.rethrow(new StackOverflowError()));
    assertThat(extraction.extract(new ArrayBasedBlob(TEXT), nested, "/f").failure())
        .contains("StackOverflowError");
  }

  @Test
  void unusableSpoolFailsTheJobAndIsNamed() throws IOException {
    Files.delete(spool);
    assertThatThrownBy(() -> extract("text/plain", new byte[2 << 20]))
        .isInstanceOf(BundlorException.class)
        .hasMessageContainingAll("Cannot use a temporary file", spool.toString());
    // A parser's failure proves nothing about the document while no file can be written.
    assertThatThrownBy(() -> extract("application/pdf", TEXT))
        .isInstanceOf(BundlorException.class)
        .hasMessageContainingAll("Cannot use a temporary file", spool.toString());
  }

  @Test
  void failedOrShortFetchFailsTheJob() {
    Settings settings = new Settings(PARSERS.parser(), "text/plain", null, 100);
    for (InputStream stream :
        new InputStream[] {BrokenInputStream.INSTANCE, InputStream.nullInputStream()}) {
      Blob blob =
          new ArrayBasedBlob(TEXT) {
            @Override
            public InputStream getNewStream() {
              return stream;
            }
          };
      assertThatThrownBy(() -> extraction.extract(blob, settings, "/f@jcr:data"))
          .isInstanceOf(BundlorException.class)
          .hasMessageContaining("Cannot fetch the binary /f@jcr:data");
    }
  }

  @Test
  void endlessParseIsGivenUp() {
    CompletableFuture<Boolean> end = new CompletableFuture<>();
    try (Extraction impatient = new Extraction(Duration.ofMillis(50), spool, Progress.NONE)) {
      Outcome outcome = impatient.extract(new ArrayBasedBlob(TEXT), parsing(end::join), "/f");
      assertThat(outcome.failure()).startsWith("parsing took more than");
    } finally {
      end.complete(true);
    }
  }

  private Outcome extract(String type, byte[] document) {
    Settings settings = new Settings(PARSERS.parser(), type, null, 100_000);
    return extraction.extract(new ArrayBasedBlob(document), settings, "/f");
  }

  private static Settings parsing(Runnable action) {
    Parser parser =
        new EmptyParser() {
          @Override
          public void parse(InputStream in, ContentHandler out, Metadata meta, ParseContext with) {
            action.run();
          }
        };
    return new Settings(parser, "text/plain", null, 100);
  }

  private static Parsers defaultParsers() {
    NodeBuilder root = EmptyNodeState.EMPTY_NODE.builder();
    new InitialContent().initialize(root);
    new FileIndex().initialize(root);
    var node = Definitions.at(root, FileIndex.PATH).getNodeState();
    return Parsers.of(new LuceneIndexDefinition(root.getNodeState(), node, FileIndex.PATH));
  }

  /** With an empty password anyone may read it, although it is encrypted. */
  private static byte[] pdf(String password) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (PDDocument pdf = new PDDocument()) {
      pdf.addPage(new PDPage());
      try (var page = new PDPageContentStream(pdf, pdf.getPage(0))) {
        page.beginText();
        page.setFont(PDType1Font.HELVETICA, 12);
        page.showText("heron");
        page.endText();
      }
      if (password != null) {
        pdf.protect(new StandardProtectionPolicy("owner", password, new AccessPermission()));
      }
      pdf.save(bytes);
    }
    return bytes.toByteArray();
  }

  private static byte[] docx() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (XWPFDocument document = new XWPFDocument()) {
      document.createParagraph().createRun().setText("heron");
      document.write(bytes);
    }
    return bytes.toByteArray();
  }

  private static byte[] pptx() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (XMLSlideShow slides = new XMLSlideShow()) {
      slides.createSlide().createTextBox().setText("heron");
      slides.write(bytes);
    }
    return bytes.toByteArray();
  }

  private static byte[] sheet(Workbook workbook) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (workbook) {
      workbook.createSheet().createRow(0).createCell(0).setCellValue("heron");
      workbook.write(bytes);
    }
    return bytes.toByteArray();
  }
}
