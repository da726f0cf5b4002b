package dev.longshore.spark.sql;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.spark.shim.CatalogInternals;
import dev.longshore.spark.shim.ParserInternals;
import dev.longshore.spark.shim.PortableCommand;
import dev.longshore.spark.sql.syntax.CopyInto;
import dev.longshore.spark.sql.syntax.CreateStreamingTable;
import dev.longshore.spark.sql.syntax.RefreshStreamingTable;
import dev.longshore.spark.sql.syntax.TokenStream;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.VariableSubstitution;

/** Recognizes statements by leading keywords that Spark, Delta and Iceberg all reject. */
final class Statements {
  private Statements() {}

  static Optional<LogicalPlan> parseStatement(
      SparkSession spark, ParserInterface delegate, String sql) {
    TokenStream head = createTokenStream(delegate, sql);
    if (head.isNext(CopyInto.KEYWORDS)) {
      CopyInto statement = CopyInto.parse(substituteVariables(delegate, sql));
      return Optional.of(new PortableCommand(new CopyIntoCommand(spark, statement)));
    } else if (head.isNext(RefreshStreamingTable.KEYWORDS)) {
      RefreshStreamingTable statement =
          RefreshStreamingTable.parse(substituteVariables(delegate, sql));
      return Optional.of(new PortableCommand(StreamingTableCommand.ofRefresh(spark, statement)));
    } else if (!head.isNext(CreateStreamingTable.KEYWORDS)) {
      return Optional.empty();
    } else if (ParserInternals.isCalledByPipeline()) {
      return Optional.of(
          CatalogInternals.parsePlan(spark, CreateStreamingTable.toPipelineSql(head)));
    }
    StreamingTableDefinition definition =
        StreamingTableDefinition.of(
            spark,
            new VariableSubstitution().substitute(sql),
            ParserInternals.isCalledForDeltaClusterBy());
    CreateStreamingTable statement = definition.parseStatement(delegate);
    return Optional.of(
        new PortableCommand(StreamingTableCommand.ofCreate(spark, statement, definition)));
  }

  private static TokenStream substituteVariables(ParserInterface parser, String sql) {
    return createTokenStream(parser, new VariableSubstitution().substitute(sql));
  }

  static TokenStream createTokenStream(ParserInterface parser, String sql) {
    return new TokenStream(sql, literal -> decodeLiteral(parser, literal));
  }

  private static String decodeLiteral(ParserInterface parser, String literal) {
    try {
      return parser.parseExpression(literal).toString();
    } catch (ParseException e) {
      // Spark's message would quote the literal, which may be a secret.
      throw new CloudFilesException(
          ErrorCode.CF_SQL_SYNTAX_ERROR, "A string literal is invalid. Check its quotes.");
    }
  }
}
