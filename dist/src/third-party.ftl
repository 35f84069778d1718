The jars in lib/ other than skep-*.jar are other projects' work, unchanged. The driver holds parts
of Avatica, Protocol Buffers and jOOU. Each is listed here with the licences that its POM names.
The folders beside this file hold the licence and notice files that the jars carry.

<#list dependencyMap as entry>
<#assign library = entry.getKey()>
${library.groupId}:${library.artifactId}
    ${entry.getValue()?join("; ")}
<#list library.licenses as licence><#if licence.url??>
    ${licence.url}
</#if></#list>
</#list>
