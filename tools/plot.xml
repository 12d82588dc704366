<tool id="splicecombo_plot" name="SpliceCombo plot" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a region's sites and introns above its genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_0564"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_MODEL@
@LINK_GENOME@
@LINK_ANNOTATION@
@SPLICECOMBO@ plot
--model @MODEL@
--genome genome
--region="\$(cat '$region_text')"
@ANNOTATION@
--output plot.$picture &&
mv plot.$picture plot
    ]]></command>
    <configfiles>
        <configfile name="region_text">$region</configfile>
    </configfiles>
    <inputs>
        <expand macro="model"/>
        <expand macro="genome"/>
        <param argument="--region" type="text" optional="false" label="Region" help="A sequence or a part of one, such as chr1:3000-10000; up to 2 Mb.">
            <sanitizer sanitize="false"/>
            <validator type="regex" message="Name one region, such as chr1:3000-10000">^\s*\S+\s*$</validator>
        </param>
        <expand macro="annotation" min="0" need="If none is chosen, no genes are drawn."/>
        <expand macro="picture_format"/>
        <section name="advanced" title="Advanced settings" expanded="false">
            <expand macro="annotation_settings"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="picture" name="plot" label="region, from @MODEL_NAME@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="arabidopsis_model"/>
            <expand macro="history_genome" file="odd_name.fa" ftype="fasta"/>
            <param name="region" value="@ODD_NAME@:1-3000"/>
            <expand macro="picture_output" name="plot"/>
        </test>
        <test expect_num_outputs="1">
            <expand macro="arabidopsis_model"/>
            <expand macro="cached_genome"/>
            <param name="region" value="chr1_1953307:1-20,000"/>
            <expand macro="known_genes"/>
            <param name="picture" value="pdf"/>
            <expand macro="picture_output" name="plot" ftype="pdf"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Draws the probabilities of the donors, acceptors and introns in one region.

@MODEL_HELP@

**Output**

A picture with a stem for each site and an arc for each intron, as tall as its probability, on
each strand. The known transcripts are drawn below, so a tall stem with no exon edge under it
is a site that the annotation lacks.
    ]]></help>
    <expand macro="citations"/>
</tool>
