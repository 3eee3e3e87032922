/* Nulls and defaults. */
#include "example.h"
#include "suites.h"

#define SIXTEEN_TOKENS "a,b,c,d,e,f,g,h,i,j,k,l,m,o,p,q,"

static const struct example nulls[] = {
    {"empty fields", "n,s\n1,a\n,\n\"\",\"\"\n  ,  \n",
     .table = "n:int64|s:string\n1|a\n~|~\n~|\n~|  "},
    {"the usual tokens", "n\n1\nNA\nN/A\nn/a\nNULL\nnull\n#N/A\n\\N\n\"NA\"\n",
     .table = "n:int64\n1\n~ x8"},
    {"tokens are text among text", "land,n,d\nNO,NA,2031-01-02\nNA,2,NA\n",
     .table = "land:string|n:int64|d:date\nNO|~|2031-01-02\nNA|2|~"},
    {"the null mark in text", "s,t,f\na,NY,ab\n\\N,\\N,\\N\n\"\\N\",\\n,\"\\N\"\n",
     .options = "types=t=string,f=fixed(2)",
     .table = "s:string|t:string|f:fixed(2)\na|NY|ab\n~|~|~\n\\N|\\n|\\N",
     .notices = {"set dialect"}},
    {"an escaped backslash is no null mark", "k,s\n1,a\n2,\\N\n3,\\\\N\n", .options = "escape=\\",
     .table = "k:int64|s:string\n1|a\n2|~\n3|\\N"},
    {"the null mark with an escape inside", "k,s\n1,a\n2,\\^N\n", .options = "escape=^",
     .table = "k:int64|s:string\n1|a\n2|~"},
    {"an escaped space is still trimmed to null", "k,s\n1,a\n2,\\ \n",
     .options = "escape=\\ & trim=true", .table = "k:int64|s:string\n1|a\n2|~"},
    {"given tokens replace the null mark", "s\na\n\\N\n", .options = "null-values=?",
     .table = "s:string\na\n\\N"},
    {"padding makes text on request", "a,b,c,d,e\n1,1,1,2031-01-02,1\n2 , , NA, 2031-01-03,NA\n",
     .options =
         "padded-values=false & delimiter=, & types=a=int8,b=int8,c=int8,d=date & on-error=null",
     .table = "a:int8|b:int8|c:int8|d:date|e:int64\n1|1|1|2031-01-02|1\n~|~|~|~|~",
     .rejects =
         "a.csv:3-3 a kept: 2 , , NA, 2031-01-03,NA\na.csv:3-3 b kept: 2 , , NA, 2031-01-03,NA\n"
         "a.csv:3-3 c kept: 2 , , NA, 2031-01-03,NA\na.csv:3-3 d kept: 2 , , NA, 2031-01-03,NA"},
    {"many tokens in text", "k,s\n1,a\n2,\"q\"\n3,qq\n4,\"\"\n5,\"ab\"\n6,n\n7,missing\n",
     .options = "null-values=" SIXTEEN_TOKENS "missing,\"\"",
     .table = "k:int64|s:string\n1|~\n2|~\n3|qq\n4|~\n5|ab\n6|n\n7|~"},
    {"tokens that name floats", "n,x\n1,0.5\nnan,nan\n2,-inf\n3,inf\n4,\"nan\"\n",
     .options = "null-values=nan,-inf", .table = "n:int64|x:float64\n1|0.5\n~|~\n2|~\n3|inf\n4|~"},
    {"only nulls", "n,s\n1,\n2,\n", .table = "n:int64|s:string\n1|~\n2|~"},
    {"given tokens hold in every column", "n,s\n1,-\n-999,NA\n", .options = "null-values=-,-999",
     .table = "n:int64|s:string\n1|~\n~|NA"},
    {"given tokens replace the usual ones", "n\n1\nNA\n", .options = "null-values=?",
     .table = "n:string\n1\nNA", .notices = {"\"NA\" is not a plain number"}},
    {"a token is matched as text, and is no evidence", "n,x,s\n",
     .body = "1,-999.00,a\n-999.0,\" -999.0\",\"-999.0\"\n", .times = 1, .tail = "2,2.5,-999\n",
     .options = "null-values=-999.0",
     .table = "n:int64|x:float64|s:string\n1|-999|a\n~|~|~\n2|2.5|-999"},
    {"a token like a date", "d,n\n2031-01-02,1\n", .body = " 1900-01-01,1900-01-01\n", .times = 300,
     .tail = "1900-01-02,2\n", .options = "null-values=1900-01-01",
     .table = "d:date|n:int64\n2031-01-02|1\n~|~ x300\n1900-01-02|2"},
    {"a token after the 64th", "n\n1\n", .body = "77\n", .times = 300, .tail = "78\n",
     .options = "null-values=" SIXTEEN_TOKENS SIXTEEN_TOKENS SIXTEEN_TOKENS SIXTEEN_TOKENS "z,77",
     .table = "n:int64\n1\n~ x300\n78"},
    {"a token with a space at its edge matches no number", "n\n", .body = " 5\n", .times = 300,
     .options = "null-values=\" 5\" & types=n=int64", .table = "n:int64\n5 x300"},
    {"sparse nulls", "n,b\n", .body = "1,true\n", .times = 4099, .tail = ",\n2,false\n",
     .table = "n:int64|b:bool\n1|true x4099\n~|~\n2|false"},
    {"defaults", "n,s,d\n1,\"\",\nNA,,2031-01-02\n", .options = "defaults=n=0,s=none,d=2000-01-01",
     .table = "n:int64|s:string|d:date\n1||2000-01-01\n0|none|2031-01-02"},
    {"a default counts in inference", "n,s\n1,a\n,b\n", .options = "defaults=n=0.5",
     .table = "n:float64|s:string\n1|a\n0.5|b"},
    {"a default with a decimal comma, in a file without one", "p;x\n1,5;a\n", .second = "p,x\n,b\n",
     .options = "defaults=p=\"2,5\"", .table = "p:float64|x:string\n1.5|a\n2.5|b",
     .notices = {"decimal marks"}},
    {"the same, sorted", "p;x\n1,5;a\n", .second = "p,x\n,b\n",
     .options = "defaults=p=\"2,5\" & sort-by=x", .table = "p:float64|x:string\n1.5|a\n2.5|b",
     .notices = {"decimal marks"}, .spares_opencl = true},
    {"the same, declared", "p;x\n1,5;a\n", .second = "p,x\n,b\n",
     .options = "defaults=p=\"2,5\" & types=p=float64 & where=p > 2", .kept = 2,
     .table = "p:float64|x:string\n2.5|b", .notices = {"decimal marks"}, .spares_opencl = true},
    {"a default that does not fit", "n,s\n1,a\n", .options = "defaults=n=x & types=n=int8",
     .code = CSVJET_ERROR_USAGE, .error = "defaults: \"x\" does not fit"},
};

SUITE(nulls, CK_NOFORK)
{
    Suite *suite = suite_create("nulls");
    ADD_EXAMPLES(suite, nulls);
    return suite;
}
